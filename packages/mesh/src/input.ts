// Whatever a peer writes reaches other peers' models, so all of it comes through here.
import { UserError } from '@hive-mind/core';
import { oneLine, redact } from '@hive-mind/shim-core/internal';

const MAX_LINE_CHARS = 200;
const MAX_TEXT_CHARS = 4000;
const MAX_PATH_CHARS = 1000;
const MAX_NAME_CHARS = 40;

/** Redacted, and without the characters that steer a terminal. `what` names it in a refusal. */
export function cleanText(text: string, what: string, maxChars = MAX_TEXT_CHARS): string {
  if (text.length > maxChars) throw new UserError(`${what} is over the limit of ${maxChars} characters.`);
  const clean = redact(text.replace(/\r\n?/g, '\n').replace(/[^\P{Cc}\n\t]/gu, '')).trim();
  if (!clean) throw new UserError(`${what} is empty.`);
  return clean;
}

export const cleanLine = (text: string, what: string): string =>
  oneLine(cleanText(text, what, MAX_LINE_CHARS));

export const cleanPath = (path: string, what: string): string =>
  oneLine(cleanText(path, what, MAX_PATH_CHARS));

/** A peer's name or a tag. It needs no quoting in a shell, and SQLite can fold its case. */
export function checkName(name: string, what: string): string {
  if (name.length <= MAX_NAME_CHARS && /^[a-z\d][\w.-]*$/i.test(name)) return name;
  throw new UserError(
    `${what} must be at most ${MAX_NAME_CHARS} ASCII letters, digits, dots, dashes or underscores, and start with a letter or digit.`,
  );
}
