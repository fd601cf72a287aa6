// Finding the secret that follows a telling name.

import { LAYOUTS, readLink } from './secret-layouts.js';
import { kindOfName, type NameKind } from './secret-names.js';
import type { Found, Sighting } from './secret-types.js';
import { isCommitHash, isSecret, looksChosen, readValue } from './secret-values.js';

const MARK_REACH_CHARS = 128;
const MAX_WORDS_BETWEEN = 8;

/** Links cannot be listed for every language and every turn of phrase, so a value that is unmistakable needs none. */
function fewWordsOn(kind: NameKind, after: string): Found | undefined {
  let offset = 0;
  const [line = ''] = after.slice(0, 2 * MARK_REACH_CHARS).split('\n', 1);
  for (const word of line.split(' ', MAX_WORDS_BETWEEN)) {
    const secret = offset > 0 && /\d/.test(word) ? readValue(after.slice(offset)) : '';
    if (
      secret &&
      (kind === 'password' ? looksChosen(secret) : isSecret(secret, 'key') && !isCommitHash(secret))
    )
      return { offset, secret };
    // The sentence has ended, or this is code.
    if (/[.!?;]$|[({=]/.test(word) || (offset === 0 && /\w/.test(word))) break;
    offset += word.length + 1;
  }
  return undefined;
}

const EVERYDAY_WORD = /^(?:pass(?![wpc])|key|token|secret|auth|cred)[a-z]*$/i;
const SIGN_OF_A_VALUE = /^[^ .,]|^ [^a-z]|["'`:=]|\d\S{4}|\S{4}\d/;

/** "Password reset page" goes on for two words or more, and has no verb that could give a value. */
const TALK_OF_PASSWORDS = /^(?![^\n]* (?:is|was|to)\b) [a-z]+ [a-z]/;

/** Most prompts that say "token" or "tests pass" say only that. They leave here, before much is compiled. */
function isEverydayUse({ before, match, after }: Sighting): boolean {
  if (before !== '' && (!before.endsWith(' ') || before.endsWith('set '))) return false;
  const reach = after.slice(0, MARK_REACH_CHARS);
  const isEveryday =
    match.toLowerCase() === 'password'
      ? !before.includes('login ') && TALK_OF_PASSWORDS.test(reach)
      : EVERYDAY_WORD.test(match);
  return isEveryday && !SIGN_OF_A_VALUE.test(reach);
}

/** Completes the name around a stem such as "pass", and finds the secret that it is given. */
export function valueOfName(sighting: Sighting): Found | undefined {
  if (isEverydayUse(sighting)) return undefined;
  const { before: line, match, after } = sighting;
  const [, previousWord = '', start = ''] = /(?<![\w.-])([A-Za-z\d]+ )?([\w.-]*)$/.exec(line) ?? [];
  const name = start + match;
  const kind = kindOfName(start.startsWith('-') ? name : previousWord + name);
  if (!kind) return undefined;
  const before = line.slice(0, line.length - start.length);
  const reach = after.slice(0, MARK_REACH_CHARS);
  for (const layout of LAYOUTS) {
    if (!layout.marks.some((mark) => reach.includes(mark))) continue;
    const link = readLink(layout, after);
    const value = link && readValue(after.slice(link.length));
    if (!link || !value) continue;
    const secret = layout.judge({
      name,
      kind,
      before,
      link,
      value,
      rest: after.slice(link.length + value.length),
    });
    if (secret) return { offset: link.length, secret };
  }
  return kind === 'key' || /^pass$/i.test(name) ? undefined : fewWordsOn(kind, after);
}
