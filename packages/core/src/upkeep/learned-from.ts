import type { MemoryRecord } from '@hive-mind/shim-core/internal';
import { learnedKey, learnedLabels } from '../facts/learned.js';
import type { Memory } from '../memory.js';
import { byTime, RARE_KIND, storedRecords } from '../store/frames.js';
import { LIST } from '../store/store.js';

/** Gives a test of whether the user has made a learned fact their own, by accepting or pinning it. */
export function keptByUser(memory: Memory): (fact: MemoryRecord) => boolean {
  const verdicts = memory
    .existing()
    .flatMap((store) => storedRecords(store, `WHERE ${RARE_KIND} = 'verdict'`))
    .sort(byTime);
  const statuses = new Map(verdicts.map(({ labels }) => [labels?.fact, labels?.status]));
  return (fact) => Boolean(fact.pinned) || statuses.get(learnedKey(fact)) === 'active';
}

/**
 * What must be forgotten with some frames. A model may have drawn on anything that it was shown, so beside what cites
 * them, that is all that came of the same job and that the user has not read and kept. To name a fact names its repeats.
 */
export function learnedFrom(memory: Memory, records: MemoryRecord[], named: string[] = []): MemoryRecord[] {
  const projects = JSON.stringify([...new Set(records.map(({ project }) => project))]);
  const clauses = `WHERE ${RARE_KIND} IN ('fact', 'skill') AND f.parent IS NOT NULL AND p.key IN ${LIST}`;
  const learned = memory.existing().flatMap((store) => storedRecords(store, clauses, projects));
  if (learned.length === 0) return [];

  const sessionOf = ({ host, session_id }: MemoryRecord) => `${host} ${session_id}`;
  const said = records
    .filter(({ kind, turn }) => turn && kind !== 'fact')
    .sort(byTime)
    .reverse();
  const earliest = new Map(said.map((record) => [sessionOf(record), record.created_at]));
  const isKept = keptByUser(memory);
  const mayRepeat = (fact: MemoryRecord) => {
    const since = earliest.get(sessionOf(fact));
    return since !== undefined && since <= (learnedLabels(fact).until ?? since) && !isKept(fact);
  };
  const nameOf = (fact: MemoryRecord) => `${fact.project} ${learnedKey(fact)}`;
  const names = new Set(records.filter(({ id, kind }) => kind === 'fact' && named.includes(id)).map(nameOf));

  const given = new Set(records.map(({ id }) => id));
  const gone = new Set([
    ...given,
    ...learned.filter((fact) => mayRepeat(fact) || names.has(nameOf(fact))).map(({ id }) => id),
  ]);
  for (let before = 0; before < gone.size; ) {
    before = gone.size;
    for (const { id, sources } of learned) if (sources?.some((source) => gone.has(source))) gone.add(id);
  }
  return learned.filter(({ id }) => gone.has(id) && !given.has(id));
}
