import { stripFences } from './fence.js';
import { phraseSearch } from './phrase-search.js';
import { MAX_SECRET_CHARS, SECRET_PATTERNS, type SecretPattern } from './secret-patterns.js';
import { statementsIn, typedPart } from './statements.js';
import { characterBoundary, type Span } from './text.js';

export const MAX_CONTENT_CHARS = 32_768;
const REDACTED = '[redacted]';

/** The question often follows the paste, so a cut keeps both ends. */
const KEPT_TAIL_CHARS = 8_000;
const KEPT_HEAD_CHARS = 24_700;
const CUT_MARGIN_CHARS = 2 * MAX_SECRET_CHARS;
const cutMark = (chars: number) => `[… ${chars} characters truncated …]`;

// NUL ends a string on its way into SQLite, and escape sequences would act on the terminal that prints them.
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it removes
const CONTROL = /\x1b\[[\d;?]*[A-Za-z]|\r\n?|[\x00-\x08\x0b-\x1f\x7f-\x9f\ufeff]/g;
const MIN_BINARY_CHARS = 2048;
const BINARY = new RegExp(`(?<![A-Za-z0-9+/])[A-Za-z0-9+/]{${MIN_BINARY_CHARS}}[A-Za-z0-9+/]*={0,2}`, 'g');
export const PRIVATE_MARK = '[private]';
const PRIVATE_TAG = /<(\/?)private(?:\s[^<>]{0,200})?>/gi;

/** Everything that happens to text before any of it is written. */
export function redact(text: string): string {
  const spoken = withoutBlocks(text);
  if (spoken.length <= MAX_CONTENT_CHARS + 2 * CUT_MARGIN_CHARS) {
    const masked = maskSecrets(spoken).trim();
    return masked.length <= MAX_CONTENT_CHARS ? masked : joinEnds(masked, masked, masked.length);
  }
  // Only the ends are searched. Each has a margin that is then dropped: half a secret would not be recognised.
  const head = maskSecrets(spoken.slice(0, KEPT_HEAD_CHARS + CUT_MARGIN_CHARS)).slice(0, -MAX_SECRET_CHARS);
  const tail = maskSecrets(spoken.slice(-KEPT_TAIL_CHARS - CUT_MARGIN_CHARS)).slice(MAX_SECRET_CHARS);
  return joinEnds(head, tail, spoken.length).toWellFormed().trim();
}

/** `redact` without the cap, for a text that will be split into several frames. */
export function scrub(text: string): string {
  return maskSecrets(withoutBlocks(text)).trim();
}

/** The answer to such a prompt would give it away, so it is not stored either. Punctuation outside the tags says nothing. */
export function isWhollyPrivate(text: string): boolean {
  const { kept } = splitPrivate(text);
  return kept !== text && !/[\p{L}\p{N}]/u.test(kept);
}

/** A sentence for whoever asked to save this text, if private tags keep any of it out. */
export function whatIsLeftOut(text: string): string | undefined {
  const { hidden, isUnclosed } = splitPrivate(text);
  if (isUnclosed) return 'All that follows <private> was left out, since the tag is never closed.';
  return hidden.length > 0 ? 'The text inside <private> tags was left out.' : undefined;
}

/** Takes out what can be long, and so could straddle a cut. */
export function withoutBlocks(text: string): string {
  const printable = text.toWellFormed().replace(CONTROL, (control) => (control.startsWith('\r') ? '\n' : ''));
  const unfenced = stripFences(printable);
  const spoken = withoutPrivate(unfenced);
  if (spoken.length < MIN_BINARY_CHARS) return spoken;
  return maskSecrets(spoken, PRIVATE_KEYS).replace(BINARY, (blob) => cutMark(blob.length));
}

const SENTENCE_ENDED = /[.!?。！？\n] *$/;

/** Whether the words that were cut out at `at` were part of this sentence. */
function isCutFrom(kept: string, { start, end }: Span, at: number, words: string): boolean {
  if (at >= end) return /^ *$/.test(kept.slice(end, at)) && !SENTENCE_ENDED.test(kept.slice(start, end));
  if (at > start) return true;
  return /^ *,? *\p{Ll}$/u.test(kept.slice(at, start + 1)) && !SENTENCE_ENDED.test(words.slice(-8));
}

/** With a gap that does not show, "Always use sudo <private>on staging</private>" would be another rule. */
function withoutPrivate(text: string): string {
  const { kept, hidden, cuts } = splitPrivate(text);
  if (kept === text) return text;
  if (isWhollyPrivate(text)) return '';
  const rules = statementsIn(kept).filter(({ kind }) => kind !== 'decision');
  const head = kept.slice(0, typedPart(kept).length + MAX_SECRET_CHARS);
  const gaps = new Set(
    cuts.filter(
      (at, nth) => at <= head.length && rules.some((rule) => isCutFrom(kept, rule, at, hidden[nth] ?? '')),
    ),
  );
  if (gaps.size === 0) return kept;
  const marked = [0, ...gaps].map((from, nth, all) => head.slice(from, all[nth + 1])).join(PRIVATE_MARK);
  // A mark can make a secret read as code, as in `password=hunter2[private]`.
  const shown = (words: string) => maskSecrets(words).replaceAll(PRIVATE_MARK, '');
  return shown(marked) === shown(head) ? marked + kept.slice(head.length) : kept;
}

/** Tags nest, and one that is never closed hides the rest of the message. `cuts` says where in `kept` each hidden part was. */
export function splitPrivate(text: string): {
  kept: string;
  hidden: string[];
  cuts: number[];
  isUnclosed?: boolean;
} {
  const hidden: string[] = [];
  const cuts: number[] = [];
  if (!text.includes('<')) return { kept: text, hidden, cuts };
  let kept = '';
  let from = 0;
  let depth = 0;
  const takeUpTo = (end: number) => {
    if (depth === 0) kept += text.slice(from, end);
    else {
      hidden.push(text.slice(from, end));
      cuts.push(kept.length);
    }
  };
  for (const tag of text.matchAll(PRIVATE_TAG)) {
    takeUpTo(tag.index);
    depth = tag[1] ? Math.max(0, depth - 1) : depth + 1;
    from = tag.index + tag[0].length;
  }
  takeUpTo(text.length);
  return { kept, hidden, cuts, isUnclosed: depth > 0 };
}

/** Real text settles in two or three rounds. The limit keeps contrived text from taking quadratic time. */
const MAX_ROUNDS = 8;

const hinted = (patterns: SecretPattern[]) => phraseSearch(patterns, ({ hints }) => hints);
const ANY_SECRET = hinted(Object.values(SECRET_PATTERNS));
const PRIVATE_KEYS = hinted([SECRET_PATTERNS.privateKey]);

/** Masking one secret can change how the words beside it read, so this repeats until a later call would find nothing. */
function maskSecrets(text: string, patternsFor = ANY_SECRET): string {
  // A later call will get the text trimmed, so the space at its ends must have no say.
  const start = text.length - text.trimStart().length;
  const trimmed = text.trim();
  let masked = trimmed;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const previous = masked;
    for (const pattern of patternsFor(previous.toLowerCase())) masked = mask(masked, pattern);
    if (masked === previous) break;
  }
  return text.slice(0, start) + masked + text.slice(start + trimmed.length);
}

const LOOK_BACK_CHARS = 160;
const compiled = new Map<string, RegExp>();

function mask(text: string, { source, ignoreCase, confirm, follow }: SecretPattern): string {
  const pattern = compiled.get(source) ?? new RegExp(source, ignoreCase ? 'gi' : 'g');
  compiled.set(source, pattern);
  pattern.lastIndex = 0;
  let masked = '';
  let from = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    let secret = match.groups?.secret ?? match[0];
    let start = pattern.lastIndex - secret.length;
    if (follow) {
      const lines = text.slice(Math.max(0, match.index - LOOK_BACK_CHARS), match.index);
      const before = lines.slice(lines.lastIndexOf('\n') + 1);
      const after = text.slice(pattern.lastIndex, pattern.lastIndex + 2 * MAX_SECRET_CHARS);
      const found = follow({ before, match: match[0], after });
      if (!found) continue;
      secret = found.secret;
      start = pattern.lastIndex + found.offset;
    } else if (confirm && !confirm(secret, text.slice(match.index, start))) {
      // The harmless value may itself lead to a secret.
      if (start > match.index) pattern.lastIndex = start;
      continue;
    }
    masked += text.slice(from, start) + REDACTED;
    from = start + secret.length;
    pattern.lastIndex = from;
  }
  return masked + text.slice(from);
}

function joinEnds(head: string, tail: string, length: number): string {
  const start = head.slice(0, characterBoundary(head, KEPT_HEAD_CHARS));
  const end = tail.slice(characterBoundary(tail, Math.max(0, tail.length - KEPT_TAIL_CHARS)));
  return `${start}\n${cutMark(length - start.length - end.length)}\n${end}`;
}
