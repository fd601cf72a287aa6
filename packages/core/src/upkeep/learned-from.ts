import { type MemoryRecord, PERSONAL } from '@hive-mind/shim-core/internal';
import { learnedKey, learnedLabels } from '../facts/learned.js';
import type { Memory } from '../memory.js';
import { byTime, RARE_KIND, storedRecords } from '../store/frames.js';

/** Gives a test of whether the user has made a learned fact their own, by accepting or pinning it. */
export function keptByUser(memory: Memory): (fact: MemoryRecord) => boolean {
  const verdicts = memory
    .existing()
    .flatMap((store) => storedRecords(store, `WHERE ${RARE_KIND} = 'verdict'`))
    .sort(byTime);
  const statuses = new Map(verdicts.map(({ labels }) => [labels?.fact, labels?.status]));
  return (fact) => Boolean(fact.pinned) || statuses.get(learnedKey(fact)) === 'active';
}

export interface LearnedFrom {
  /** The facts among the frames that are forgotten for their own words, with all their other sayings. */
  named: MemoryRecord[];
  /** What goes because of where it came from, and may be learned again. */
  dependent: MemoryRecord[];
}

const sessionOf = ({ host, session_id }: MemoryRecord) => `${host} ${session_id}`;
const nameOf = (fact: MemoryRecord) => `${fact.project} ${learnedKey(fact)}`;

/** A personal note may have been shown to a model in any project. */
function learnedNear(memory: Memory, records: MemoryRecord[]): MemoryRecord[] {
  const projects = JSON.stringify([...new Set(records.map(({ project }) => project))]);
  const clauses = `WHERE ${RARE_KIND} IN ('fact', 'skill') AND f.parent IS NOT NULL
    AND EXISTS (SELECT 1 FROM json_each(?) WHERE value IN (p.key, '${PERSONAL}'))`;
  return memory.existing().flatMap((store) => storedRecords(store, clauses, projects));
}

/**
 * What must be forgotten with some frames. A fact always goes with the frame that it quotes. Unless the user has read and
 * kept it, it also goes with a fact that it borrowed from, and with anything in the job that its model was shown.
 */
export function learnedFrom(memory: Memory, records: MemoryRecord[]): LearnedFrom {
  const learned = learnedNear(memory, records);
  if (learned.length === 0) return { named: [], dependent: [] };
  const given = new Set(records.map(({ id }) => id));
  const said = records
    .filter(({ kind, turn }) => turn && kind !== 'fact')
    .sort(byTime)
    .reverse();
  const earliest = new Map(said.map((record) => [sessionOf(record), record.created_at]));
  const isKept = keptByUser(memory);
  const wasShown = (fact: MemoryRecord) => {
    const since = earliest.get(sessionOf(fact));
    return since !== undefined && since <= (learnedLabels(fact).until ?? since);
  };
  const restsOn = (fact: MemoryRecord, gone: Set<string>) =>
    fact.kind === 'fact' && isKept(fact)
      ? gone.has(fact.parent ?? '')
      : wasShown(fact) || fact.sources?.some((id) => gone.has(id));

  const names = new Set(
    records.filter((record) => record.kind === 'fact' && !restsOn(record, given)).map(nameOf),
  );
  const named = new Set(learned.filter((fact) => fact.kind === 'fact' && names.has(nameOf(fact))));
  const gone = new Set([...given, ...[...named].map(({ id }) => id)]);
  for (let before = 0; before < gone.size; ) {
    before = gone.size;
    for (const fact of learned) if (restsOn(fact, gone)) gone.add(fact.id);
  }
  return {
    named: [...named],
    dependent: learned.filter((fact) => gone.has(fact.id) && !given.has(fact.id) && !named.has(fact)),
  };
}
