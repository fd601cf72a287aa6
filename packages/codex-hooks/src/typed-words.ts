// Codex's IDE extension and desktop app wrap what the user typed, and what the model said, in text of their own.
import type { Opening } from '@hive-mind/shim-core/internal';

const REQUEST_HEADING = /^## My request(?: for Codex)?:[ \t]*\r?\n?/gm;
const PLAN_OPENING = /^A previous agent produced the plan below[^\n]*\s*/;
const DIRECTIVE = /^::[a-z][a-z-]*\{.*\}$/;

/** Selected code could hold the heading too, so the last one counts, as it does for Codex. */
export function promptIn(said: string): Opening {
  const heading = /^\s*#/.test(said) ? [...said.matchAll(REQUEST_HEADING)].at(-1) : undefined;
  const text = heading ? said.slice(heading.index + heading[0].length).trim() : said;
  return { text: text.replace(PLAN_OPENING, ''), isPlan: PLAN_OPENING.test(text) };
}

export function withoutDirectives(reply: string): string {
  const lines = reply.split('\n');
  const end = lines.findLastIndex((line) => line.trim() && !DIRECTIVE.test(line.trim()));
  return lines.slice(0, end + 1).join('\n');
}
