// Facts, and what replaces what, are decided here as frames are written. A replacement depends only on its two frames,
// so history may arrive in any order, and forgetting the later one lets the earlier stand again.

import { siblingProjects } from '../store/projects.js';
import { LIST, type Store } from '../store/store.js';
import { type Claim, takesBack } from './claims.js';
import { applyCorrections } from './corrections.js';
import { type FactKind, factsOf, type Judged, SAVED_KINDS, TYPED_KINDS } from './derive.js';
import { learnedLabels } from './learned.js';

/** It goes up whenever the same frames would give other facts. */
const FACTS_VERSION = 2;
/** How many facts on each side in time are compared with a new one. */
const COMPARED_FACTS = 500;
const FRAMES_AT_ONCE = 2000;
/** A reply to a prompt this short is about the same thing. */
const ONE_SUBJECT_CHARS = 300;
/** A prompt this short that gives something up says nothing else. */
const PLAIN_ORDER_CHARS = 80;

interface Row extends Judged {
  no: number;
  id: string;
  session: number;
  at: number;
  scripted: number;
}

/** A fact, with what decides whether it may replace another. */
interface Party extends Pick<Row, 'no' | 'id' | 'at' | 'author'> {
  kind: FactKind;
  key: string;
  start: number;
  claim: Claim;
  chars: number;
}

const JUDGED_KINDS = JSON.stringify([...SAVED_KINDS, ...TYPED_KINDS, 'fact']);

const REPLACE = 'INSERT OR IGNORE INTO replacements VALUES (?, ?, ?, ?, ?)';

function partiesNear(store: Store, { no, at }: Party, side: 'earlier' | 'later', needle = ''): Party[] {
  const [test, order] =
    side === 'earlier'
      ? [
          "x.kind IN ('rule', 'suggestion', 'decision', 'note', 'withdrawal', 'learned rule', 'learned decision', 'learned request') AND x.scripted = 0 AND x.at < ?",
          'DESC',
        ]
      : ['x.withdraws AND x.at > ?', 'ASC'];
  const query = `SELECT f.no, f.id, x.at, f.author, x.kind, x.key, x.start, x.claim, length(f.content) AS chars
    FROM (SELECT * FROM facts x WHERE x.frame >> 32 = ? AND ${test} ORDER BY x.at ${order} LIMIT ${COMPARED_FACTS}) x
    JOIN frames f ON f.no = x.frame WHERE instr(x.claim, ?)`;
  return siblingProjects(store, no)
    .flatMap((project) => store.all<Omit<Party, 'claim'> & { claim: string }>(query, project, at, needle))
    .map((row) => ({ ...row, claim: JSON.parse(row.claim) }));
}

function compare(store: Store, later: Party, earlier: Party): void {
  // A remark within a long task lifts no rule, and only the user takes back what the user said.
  const mayLift =
    !earlier.kind.endsWith('rule') || later.kind !== 'withdrawal' || later.chars <= ONE_SUBJECT_CHARS;
  // Learned facts are many, and one may name the very thing that a bug report has "instead of".
  const isClear =
    !earlier.kind.startsWith('learned') || later.kind !== 'withdrawal' || later.chars <= PLAIN_ORDER_CHARS;
  const isEntitled = later.author === 'user' || (later.author === 'agent' && earlier.author === 'agent');
  const isEdit = later.claim.edits === earlier.key;
  const isReversal =
    mayLift &&
    isClear &&
    isEntitled &&
    earlier.kind !== 'suggestion' &&
    takesBack(later.claim, earlier.claim);
  if (!isEdit && !isReversal) return;
  const takesTurn = !isEdit && earlier.chars <= ONE_SUBJECT_CHARS;
  store.run(REPLACE, earlier.id, earlier.key, Number(takesTurn), later.no, later.start);
}

function recordFrame(store: Store, row: Row): void {
  const { replaces = '', replaces_in } = learnedLabels(row);
  for (const old of [replaces, replaces_in]) if (old) store.run(REPLACE, old, replaces, 0, row.no, 0);
  for (const [nth, { kind, key, start, end, claim }] of factsOf(row).entries()) {
    const sought = claim?.against?.[0] ?? (kind === 'suggestion' ? undefined : claim?.chosen?.[0]);
    const columns = [
      kind,
      key,
      start,
      end,
      row.session,
      row.at,
      row.scripted,
      claim ? JSON.stringify(claim) : null,
    ];
    store.run(
      'INSERT INTO facts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)',
      row.no,
      nth,
      ...columns,
      Number(Boolean(sought || claim?.edits)),
    );
    if (!claim || row.scripted) continue;
    const fact = { ...row, kind, key, start, claim, chars: row.content.length };
    if (sought || claim.edits)
      for (const earlier of partiesNear(store, fact, 'earlier', claim.edits ? '' : `"${sought}"`))
        compare(store, fact, earlier);
    for (const later of partiesNear(store, fact, 'later')) compare(store, later, fact);
  }
}

/** For frames that are new or have changed, once their terms are in the index. */
export function recordFacts(store: Store, numbers: number[]): void {
  if (numbers.length === 0) return;
  const list = JSON.stringify(numbers);
  store.run(`DELETE FROM facts WHERE frame IN ${LIST}`, list);
  const rows = store.all<Omit<Row, 'labels'> & { labels: string | null }>(
    `SELECT f.no, f.id, f.kind, f.author, f.importance, f.session, f.created_at AS at, f.scripted, f.content, p.key AS project,
      f.labels
    FROM frames f JOIN projects p ON p.no = f.no >> 32 WHERE f.no IN ${LIST} AND +f.kind IN ${LIST}`,
    list,
    JUDGED_KINDS,
  );
  for (const row of rows) recordFrame(store, Object.assign(row, { labels: JSON.parse(row.labels ?? '{}') }));
  applyCorrections(store, numbers);
}

export const areFactsCurrent = (store: Store): boolean =>
  store.value("SELECT value FROM meta WHERE key = 'facts'") === FACTS_VERSION;

/** Judges every frame again. What a correction replaced stays, since the frame that it named may be gone. */
export function rebuildFacts(store: Store): void {
  store.transaction(() => {
    store.exec("DELETE FROM facts; DELETE FROM replacements WHERE key <> ''");
    const next = (after = 0) =>
      store.numbers(`SELECT no FROM frames WHERE no > ? ORDER BY no LIMIT ${FRAMES_AT_ONCE}`, after);
    for (let numbers = next(); numbers.length > 0; numbers = next(numbers.at(-1)))
      recordFacts(store, numbers);
    store.run("INSERT OR REPLACE INTO meta VALUES ('facts', ?)", FACTS_VERSION);
  });
}
