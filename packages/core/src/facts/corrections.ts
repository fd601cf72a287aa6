// A correction replaces the frame that it names, earlier corrections of that frame, and whatever else said the same.
import { isQuestion, sentences } from '@hive-mind/shim-core/internal';
import { holders, quoted, rangesOf } from '../search/postings.js';
import { specificity } from '../search/vocabulary.js';
import { FRAMES_PER_PROJECT, siblingProjects } from '../store/projects.js';
import { LIST, type Store } from '../store/store.js';
import { tellingTerms } from './claims.js';
import { keyOf } from './key.js';

const MAX_COPIES = 50;
/** A sentence repeats a claim if it has this share of the claim's terms, and the part that was wrong. */
const SAME_CLAIM = 0.66;
const MAX_CLAIM_TERMS = 16;

interface Said {
  no: number;
  id: string;
  at: number;
  content: string;
}
type Correction = Said & { parent: string };

const SAID = 'f.no, f.id, f.created_at AS at, f.content';

const sentencesOf = (text: string) => sentences(text).map(({ start, end }) => text.slice(start, end));
const shared = (some: string[], others: string[]) => some.filter((term) => others.includes(term)).length;
const namesMore = (some: string[], others: string[]) =>
  some.some((term) => specificity(term) === 1 && !others.includes(term));

/** The frames before the correction that have a sentence like the one which it corrects. */
function copiesOf(store: Store, wrong: Said, correction: Correction): string[] {
  const right = tellingTerms(correction.content);
  const [claim = []] = sentencesOf(wrong.content)
    .map(tellingTerms)
    .sort((a, b) => shared(b, right) - shared(a, right));
  const isLocated = sentences(wrong.content).length === 1 || shared(claim, right) > 0;
  if (!isLocated || claim.length === 0 || claim.length > MAX_CLAIM_TERMS) return [];
  const gone = claim.filter((term) => !right.includes(term));
  const added = right.filter((term) => !claim.includes(term));
  const repeats = (sentence: string) => {
    const terms = tellingTerms(sentence);
    const isAlike =
      claim.length > 1
        ? shared(claim, terms) >= Math.max(2, SAME_CLAIM * claim.length)
        : keyOf(sentence) === keyOf(wrong.content);
    const hasError =
      gone.length > 0 ? shared(gone, terms) > gone.length / 2 : shared(claim, terms) === claim.length;
    // With one name in the place of another, it says the same of something else.
    const isOfAnother = namesMore(claim, terms) && namesMore(terms, claim);
    return isAlike && hasError && !isOfAnother && shared(added, terms) === 0 && !isQuestion(sentence);
  };
  const pairs =
    claim.length > 1
      ? claim.slice(1).map((term, at) => `(${quoted(claim[at] ?? '')} AND ${quoted(term)})`)
      : claim.map(quoted);
  if (claim.length > 2) pairs.push(`(${quoted(claim[0] ?? '')} AND ${quoted(claim.at(-1) ?? '')})`);
  const ranges = rangesOf([{ store, projects: siblingProjects(store, wrong.no) }]);
  const numbers = ranges.flatMap((range) => holders(range, [pairs.join(' OR ')], 10 * MAX_COPIES).flat());
  return store
    .all<Said>(
      `SELECT ${SAID} FROM frames f WHERE no IN ${LIST} AND created_at <= ? AND no <> ? AND kind NOT IN ('failure', 'commit')`,
      JSON.stringify(numbers),
      correction.at,
      correction.no,
    )
    .filter(({ content }) => sentencesOf(content).some(repeats))
    .slice(0, MAX_COPIES)
    .map(({ id }) => id);
}

/** A forgotten prompt may have left a reply that repeats it. */
function echoOf(store: Store, { parent, content }: Correction): Said | undefined {
  const right = tellingTerms(content);
  return store
    .all<Said>(`SELECT ${SAID} FROM frames f WHERE turn = ? AND turn <> id AND kind = 'reply'`, parent)
    .find((reply) => sentencesOf(reply.content).some((each) => shared(tellingTerms(each), right) >= 2));
}

function apply(store: Store, correction: Correction): void {
  const { no, at, parent } = correction;
  const add = (old: string, takesTurn: number) =>
    store.run("INSERT OR IGNORE INTO replacements VALUES (?, '', ?, ?, 0)", old, takesTurn, no);
  add(parent, 1);
  const wrong =
    store.get<Said>(`SELECT ${SAID} FROM frames f WHERE id = ?`, parent) ?? echoOf(store, correction);
  for (const id of wrong ? copiesOf(store, wrong, correction) : []) add(id, 0);
  // It also takes over from each earlier correction of these, so that forgetting one of them leaves no gap.
  const earlier = `SELECT f.no, f.id FROM frames f WHERE f.kind = 'correction' AND (f.created_at, f.no) < (?2, ?3)
    AND (f.id = ?1 OR f.no IN (SELECT frame FROM replacements WHERE old = ?1))`;
  for (const each of store.all<Said>(earlier, parent, at, no)) {
    add(each.id, 0);
    store.run(
      'INSERT OR IGNORE INTO replacements SELECT old, key, takes_turn, ?, 0 FROM replacements WHERE frame = ?',
      no,
      each.no,
    );
  }
}

/** Applies each correction that is among these frames, or is later than one of them, oldest first. */
export function applyCorrections(store: Store, numbers: number[]): void {
  const corrections = store.all<Correction>(
    `SELECT ${SAID}, f.parent FROM frames f INDEXED BY frames_correcting WHERE f.kind = 'correction' AND f.parent IS NOT NULL
      AND f.created_at >= (SELECT min(created_at) FROM frames WHERE no IN ${LIST}) ORDER BY f.created_at, f.no`,
    JSON.stringify(numbers),
  );
  const projects = new Set(numbers.map((no) => Math.floor(no / FRAMES_PER_PROJECT)));
  for (const correction of corrections)
    if (siblingProjects(store, correction.no).some((project) => projects.has(project)))
      apply(store, correction);
}
