// Reads the stored facts, with each saying of one gathered, and with what the user has made of it.
import type { MemoryRecord, Span } from '@hive-mind/shim-core/internal';
import type { Memory, View } from '../memory.js';
import { byTime, recordsByNumber, selectRecords } from '../store/frames.js';
import { RECALLABLE } from '../store/readable.js';
import { LIST, type SqlValue, type Store } from '../store/store.js';
import type { FactKind } from './derive.js';
import { repeatedRequests } from './habits.js';
import { type LearnedType, learnedKey, learnedLabels } from './learned.js';
import { type StandIn, standInsOf } from './stand-ins.js';
import { verdictsIn } from './verdicts.js';

export type FactStatus = 'active' | 'suggested' | 'dismissed' | 'replaced';

/** One saying of a fact. */
export interface Saying extends Span {
  /** Its frame's id, and a number if it is not that frame's first fact. */
  id: string;
  kind: FactKind;
  key: string;
  record: MemoryRecord;
}

/** Where a fact was said. */
export interface Source extends Span {
  id: string;
  record: Pick<MemoryRecord, 'id' | 'sources'>;
}

export interface Fact extends Saying {
  text: string;
  status: FactStatus;
  /** Every saying, newest first. */
  sayings: Source[];
  sessions: number;
  /** The user has made it a rule or, if a model learned it, has said that it is right. */
  isAccepted: boolean;
  standIn?: StandIn;
}

const MAX_HABITS = 12;

const SAYINGS = 'SELECT x.frame, x.nth, x.kind, x.key, x.start, x.end FROM facts x';
const CANDIDATES = `${SAYINGS} JOIN frames f ON f.no = x.frame
  WHERE x.frame >> 32 = ? AND x.kind = ? AND x.scripted = ? AND ${RECALLABLE} ORDER BY x.at DESC LIMIT CAST(? AS INTEGER)`;

/** It stands for an accepted saying that is gone. */
const PLAINEST_TYPED = `f.author IN ('user', 'model') AND ${RECALLABLE} ORDER BY x.end - x.start LIMIT 1`;

const sayingId = (frame: string, nth: number) => (nth > 0 ? `${frame}-${nth + 1}` : frame);

function sayingsIn(store: Store, query: string, ...params: SqlValue[]): Saying[] {
  const rows = store.all<Omit<Saying, 'id' | 'record'> & { frame: number; nth: number }>(query, ...params);
  const records = recordsByNumber(
    store,
    rows.map(({ frame }) => frame),
  );
  return rows.flatMap(({ frame, nth, ...saying }) => {
    const record = records.get(frame);
    return record && !record.undone ? { ...saying, id: sayingId(record.id, nth), record } : [];
  });
}

/** Reads the facts of some projects, for one briefing, page or command. */
export class Facts {
  private readonly verdicts: Map<string, MemoryRecord>;

  constructor(private readonly views: View[]) {
    this.verdicts = verdictsIn(views);
  }

  /** Each project's newest `limit` of each kind, newest first. */
  latest(kinds: FactKind[], limit: number, scripted = 0): Fact[] {
    return this.gathered(this.latestSayings(kinds, limit, scripted));
  }

  private latestSayings(kinds: FactKind[], limit: number, scripted = 0): Saying[] {
    return this.views.flatMap(({ store, projects }) =>
      projects.flatMap((project) =>
        kinds.flatMap((kind) => sayingsIn(store, CANDIDATES, project, kind, scripted, limit)),
      ),
    );
  }

  /** The rules, and whatever else the user has accepted as one. */
  rules(limit: number): Fact[] {
    const accepted = [...this.verdicts.values()].filter(({ labels }) => labels?.status === 'active');
    const find = (condition: string, ...params: SqlValue[]) => {
      const query = `${SAYINGS} JOIN frames f ON f.no = x.frame WHERE x.frame >> 32 IN ${LIST} AND x.key = ? AND ${condition}`;
      return this.views.flatMap(({ store, projects }) =>
        sayingsIn(store, query, JSON.stringify(projects), ...params),
      );
    };
    const sayings = accepted.flatMap(({ parent = '', labels: { fact = '' } = {} }) => {
      const judged = find('f.id = ?', fact, parent);
      return judged.length > 0 ? judged : find(PLAINEST_TYPED, fact);
    });
    return this.gathered([...this.latestSayings(['rule'], limit), ...sayings]);
  }

  /** What is asked for in session after session, most often first. */
  habits(most = MAX_HABITS): Fact[] {
    const habits = repeatedRequests(this.views, most);
    const shown = this.gathered(
      habits.flatMap(({ plainest: { store, frame, nth } }) =>
        sayingsIn(store, `${SAYINGS} WHERE x.frame = ? AND x.nth = ?`, frame, nth),
      ),
    );
    return habits.flatMap(({ plainest, sayings }) => {
      const fact = shown.find(({ key }) => key === plainest.key);
      const sources = sayings.map(({ id, nth, start, end }) => ({
        id: sayingId(id, nth),
        start,
        end,
        record: { id },
      }));
      return fact ? { ...fact, sayings: sources, sessions: sayings.length } : [];
    });
  }

  /** What a model has learned, newest first. `limit` is of sayings, for each project and type. */
  learned(types: readonly LearnedType[], limit: number): Fact[] {
    return this.latest(
      types.map((type) => `learned ${type}` as const),
      limit,
    );
  }

  /** The learned fact that a frame says, with all its sayings. */
  learnedIn(record: MemoryRecord): Fact | undefined {
    const query = `${SAYINGS} WHERE x.frame >> 32 IN ${LIST} AND x.kind = ? AND x.scripted = 0 AND x.key = ?`;
    const kind = `learned ${learnedLabels(record).learned}`;
    return this.gathered(
      this.views.flatMap(({ store, projects }) =>
        sayingsIn(store, query, JSON.stringify(projects), kind, learnedKey(record)),
      ),
    )[0];
  }

  /** To put aside a rule of one's own is to put aside a model's words for it too. */
  private verdictOn({ key, record }: Saying): MemoryRecord | undefined {
    const onOriginal = this.verdicts.get(learnedLabels(record).restates ?? '');
    return this.verdicts.get(key) ?? (onOriginal?.labels?.status === 'active' ? undefined : onOriginal);
  }

  /** A model's fact is dated by its source, and outranks the user's word only from when they accepted it. */
  private takingEffect({ record }: StandIn): MemoryRecord {
    return (record.kind === 'fact' && this.verdicts.get(learnedKey(record))) || record;
  }

  private gathered(all: Saying[]): Fact[] {
    const replaceable = new Map(all.map((saying) => [saying, { ...saying.record, key: saying.key }]));
    const standIns = standInsOf(this.views, [...replaceable.values()]);
    const byKey = new Map<string, Saying[]>();
    for (const saying of all.sort((a, b) => byTime(b.record, a.record))) {
      const sayings = byKey.get(saying.key) ?? [];
      if (!sayings.some(({ id }) => id === saying.id)) byKey.set(saying.key, [...sayings, saying]);
    }
    return [...byKey.values()].map((sayings) => {
      const [newest] = sayings as [Saying];
      const verdict = this.verdictOn(newest);
      const later = standIns.get(replaceable.get(newest) as MemoryRecord & { key: string });
      // To accept a rule again overrules what was taken to replace it.
      const isAccepted =
        verdict?.labels?.status === 'active' && !(later && byTime(this.takingEffect(later), verdict) > 0);
      const standIn = isAccepted ? undefined : later;
      const isSure = isAccepted || !(['suggestion', 'request'].includes(newest.kind) || isLearned(newest));
      const given =
        verdict?.labels?.status === 'active'
          ? undefined
          : (verdict?.labels?.status as FactStatus | undefined);
      return {
        ...newest,
        text: newest.record.content.slice(newest.start, newest.end),
        status: given ?? (standIn ? 'replaced' : isSure ? 'active' : 'suggested'),
        sayings,
        sessions: new Set(sayings.flatMap(({ record }) => record.session_id || [])).size,
        isAccepted,
        standIn,
      };
    });
  }

  /** What holds now: the active ones, and in the place of each replaced one, the words that replaced it. */
  inForce(facts: Fact[]): (Fact & { replaces?: string })[] {
    const held = facts.flatMap((fact): (Fact & { replaces?: string })[] => {
      if (!fact.standIn || fact.status === 'dismissed') return fact.status === 'active' ? [fact] : [];
      const { record, start } = fact.standIn;
      const query = `${SAYINGS} JOIN frames f ON f.no = x.frame WHERE f.id = ? AND x.start = ? AND x.kind <> 'request'`;
      const later = this.gathered(
        this.views.flatMap(({ store }) => sayingsIn(store, query, record.id, start)),
      );
      return later
        .filter(({ status }) => status !== 'dismissed')
        .map((each) => ({ ...each, replaces: fact.record.id }));
    });
    return held
      .sort((a, b) => byTime(b.record, a.record) || Number(!a.replaces) - Number(!b.replaces))
      .filter(({ key }, at) => held.findIndex((other) => other.key === key) === at);
  }
}

export const isLearned = ({ record }: Saying): boolean => record.kind === 'fact';

/** A learned decision or lesson stays one when it is accepted. */
export const mayBeRule = (fact: Saying): boolean =>
  !isLearned(fact) || fact.kind === 'learned rule' || fact.kind === 'learned request';

export const isRule = (fact: Fact): boolean => fact.kind === 'rule' || (fact.isAccepted && mayBeRule(fact));

export const holds = ({ status }: Fact): boolean => status === 'active' || status === 'suggested';

/** The frames of some of a host's sessions that state a rule or a decision which still holds, oldest first. */
export function decisionsOf(memory: Memory, host: string, sessionIds: string[]): MemoryRecord[] {
  const clauses = `WHERE s.id IN ${LIST} AND s.host = ? AND f.no IN (SELECT frame FROM facts WHERE kind IN ('rule', 'decision'))
    AND f.id NOT IN (SELECT old FROM replacements) AND ${RECALLABLE}`;
  return memory
    .existing()
    .flatMap((store) => selectRecords(store, clauses, JSON.stringify(sessionIds), host))
    .sort(byTime);
}
