// A project's rules, decisions and notes, each with what it replaced. They are the facts that a briefing draws on.
import { byTime, type Fact, Facts, type View } from '@hive-mind/core';

const LATEST_FACTS = 500;

export interface Decision extends Fact {
  /** What stood before it, newest first. */
  history: Fact[];
}

export interface Settled {
  /** Newest first. */
  inForce: Decision[];
  /** The rules that the user has put in other words. */
  reworded: Fact[];
}

/** A handoff says where work stands, and settles nothing. */
const settles = ({ record }: Fact) => record.kind !== 'handoff';

export function settledIn(views: View[]): Settled {
  const facts = new Facts(views);
  const stated = [...facts.rules(LATEST_FACTS), ...facts.latest(['decision', 'note'], LATEST_FACTS)].filter(
    settles,
  );
  const learned = facts.learned(['decision', 'lesson'], LATEST_FACTS);
  const replacedBy = ({ record, start }: Fact) =>
    [...stated, ...learned.filter(({ isAccepted }) => !isAccepted)].filter(
      ({ standIn }) => standIn?.record.id === record.id && standIn.start === start,
    );
  return {
    inForce: [...facts.inForce(stated), ...learned.filter(({ status }) => status === 'suggested')]
      .filter(settles)
      .sort((a, b) => byTime(b.record, a.record))
      .map((fact) => ({ ...fact, history: replacedBy(fact) })),
    reworded: stated.filter(({ status, standIn }) => status === 'replaced' && !standIn),
  };
}
