// What Hermes's messages mean. The live plugin and the history reader must agree, as their turns are matched by text.

import { patchedFiles } from '@hive-mind/harvest';
import {
  asArray,
  asRecord,
  asString,
  type JsonObject,
  parseObject,
  type TurnActivity,
} from '@hive-mind/shim-core/internal';

const SKILL_INVOCATION = /^\[IMPORTANT: The user has invoked the "?([^"\n]*?)"? skill/;
const SKILL_INSTRUCTION =
  /^[\s\S]*instruction alongside the skill invocation: ([\s\S]*?)(?:\n\n\[Runtime note:|$)/;
const BUNDLE_INSTRUCTION = /\nUser instruction: ([\s\S]*?)(?:\n\n\[Loaded as part of the |$)/;
/** What `@file` and its kin pulled in, and Hermes's note to a model that has just taken over. */
const ADDED_BY_HOST =
  /^\[Note: model was just switched from .*\]\n+|(?:^|\n\n)--- (?:Attached Context|Context Warnings) ---\n[\s\S]*/g;
const NEVER_RAN = /^(?:\[Tool execution (?:cancelled|skipped)|Error executing tool)/;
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
  const text = hermesText(content).replace(ADDED_BY_HOST, '');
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
  /** It was refused, or failed. A command that ran has not, however it ended. */
  cameToNothing?: boolean;
}

/** A result is one line of JSON, to which Hermes may add hints. A command that was not run has the exit code -1. */
export function cameToNothing(result: string): boolean {
  const { error, exit_code } = parseObject(result.split('\n', 1)[0] ?? '') ?? {};
  return typeof exit_code === 'number' ? exit_code === -1 : Boolean(error) || NEVER_RAN.test(result);
}

export function hermesActivity(asked: HermesToolCall[]): Required<TurnActivity> {
  const calls = asked.filter((call) => !call.cameToNothing);
  const edits = calls.filter(({ name }) => name === 'write_file' || name === 'patch');
  return {
    files: edits.flatMap(({ args }) => asString(args.path) ?? patchedFiles(asString(args.patch) ?? '')),
    commands: calls.flatMap(({ name, args }) => (name === 'terminal' ? (asString(args.command) ?? []) : [])),
  };
}
