// A project's rules and decisions, each with what it replaced. They are the facts that a briefing draws on.
import { type Fact, Facts, type View } from '@hive-mind/core';

const LATEST_FACTS = 500;

export interface Decision extends Fact {
  /** What stood before it, newest first. */
  history: Fact[];
}

/** Newest first. */
export function findDecisions(views: View[]): Decision[] {
  const facts = new Facts(views);
  // A handoff says where work stands, and settles nothing.
  const stated = [...facts.rules(LATEST_FACTS), ...facts.latest(['decision', 'note'], LATEST_FACTS)].filter(
    ({ record }) => record.kind !== 'handoff',
  );
  return facts.inForce(stated).map((fact) => ({
    ...fact,
    history: stated.filter(({ standIn }) => standIn?.record.id === fact.record.id),
  }));
}
