// What Hermes's messages mean. The live plugin and the history reader must agree, as their turns are matched by text.

import { patchedFiles } from '@hive-mind/harvest';
import {
  asArray,
  asRecord,
  asString,
  type JsonObject,
  type TurnActivity,
} from '@hive-mind/shim-core/internal';

const SKILL_INVOCATION = /^\[IMPORTANT: The user has invoked the "?([^"\n]*?)"? skill/;
const SKILL_INSTRUCTION =
  /^[\s\S]*instruction alongside the skill invocation: ([\s\S]*?)(?:\n\n\[Runtime note:|$)/;
const BUNDLE_INSTRUCTION = /\nUser instruction: ([\s\S]*?)(?:\n\n\[Loaded as part of the |$)/;
const REVIEW_PROMPT =
  /^Review the conversation above and (?:consider saving to memory|update the skill library|update two things)/;

/** Text, or a list of parts. An image is named as Hermes names it in its database. */
export function hermesText(content: unknown): string {
  if (typeof content === 'string') return content;
  return asArray(content)
    .map(asRecord)
    .flatMap(({ type, text }) => (String(type).includes('image') ? '[screenshot]' : (asString(text) ?? [])))
    .join('\n');
}

/** What the user typed. For `/skill`, Hermes sends the whole of the skill in its place. */
export function hermesPrompt(content: unknown): string {
  const text = hermesText(content);
  const skill = SKILL_INVOCATION.exec(text)?.[1];
  if (skill === undefined) return text;
  const instruction = (SKILL_INSTRUCTION.exec(text) ?? BUNDLE_INSTRUCTION.exec(text))?.[1] ?? '';
  return `/${skill} ${instruction}`.trim();
}

/** Every few turns Hermes prompts a fork of itself, under the user's session id, to update its memory and skills. */
export const isBackgroundReview = (prompt: string): boolean => REVIEW_PROMPT.test(prompt);

export interface HermesToolCall {
  name: unknown;
  args: JsonObject;
}

export function hermesActivity(calls: HermesToolCall[]): Required<TurnActivity> {
  const edits = calls.filter(({ name }) => name === 'write_file' || name === 'patch');
  return {
    files: edits.flatMap(({ args }) => asString(args.path) ?? patchedFiles(asString(args.patch) ?? '')),
    commands: calls.flatMap(({ name, args }) => (name === 'terminal' ? (asString(args.command) ?? []) : [])),
  };
}
