// What OpenClaw's plugin and its history reader must agree on.
import { basename, join, resolve } from 'node:path';
import { patchedFiles } from '@hive-mind/harvest';
import {
  type Action,
  asArray,
  asRecord,
  asString,
  type Env,
  expandHome,
  homeDir,
  type JsonObject,
} from '@hive-mind/shim-core/internal';

/** A path from one of OpenClaw's variables, in which `~` is its own idea of home. */
export function openClawPath(path: string, env: Env): string {
  const home = expandHome(env.OPENCLAW_HOME?.trim() || homeDir(env), env);
  return resolve(expandHome(path, { HOME: home, USERPROFILE: home }));
}

export function openClawStateDir(env: Env): string {
  const profile = env.OPENCLAW_PROFILE?.trim() ?? '';
  const suffix = /^(?:default)?$/i.test(profile) ? '' : `-${profile}`;
  return openClawPath(env.OPENCLAW_STATE_DIR?.trim() || join('~', `.openclaw${suffix}`), env);
}

/** A gateway has no name but that of its state folder, and a turn from the command line has no channel. */
export function openClawLabels(stateDir: string, channel: unknown): Record<string, string> {
  return { gateway: basename(stateDir).replace(/^\./, ''), channel: asString(channel) ?? 'cli' };
}

const NOT_PRIVATE = /^(?:group|channel|subagent|cron|hook|heartbeat|acp)$|incognito-/i;

/** Whether a session may be the owner's alone. It proves nothing: by default, every direct chat shares one key. */
export function mayBePrivateSession(sessionKey: unknown): boolean {
  const [prefix, _agent, ...parts] = asString(sessionKey)?.split(':') ?? [];
  return prefix === 'agent' && parts.length > 0 && !parts.some((part) => NOT_PRIVATE.test(part));
}

/** Input that another session or the gateway wrote is labelled so. A person's need not be. */
export const isFromPerson = (provenance: unknown): boolean =>
  (asRecord(provenance).kind ?? 'external_user') === 'external_user';

export function openClawText({ content }: JsonObject): string {
  if (typeof content === 'string') return content;
  return asArray(content)
    .map(asRecord)
    .flatMap((block) => (block.type === 'text' && asString(block.text)) || [])
    .join('\n');
}

/** Directives to the gateway, which the user never sees. */
const DIRECTIVES = /\[\[\s*(?:reply_to[^\]]*|audio_as_voice\s*)\]\]|^\s*NO_REPLY\s*$/g;

/** The answer that ends a turn. A run reports success even when the model failed, so only the message can tell. */
export function openClawFinalReply(message: JsonObject): string | undefined {
  const isFinal = message.role === 'assistant' && ['stop', 'length'].includes(String(message.stopReason));
  return isFinal ? asString(openClawText(message).replace(DIRECTIVES, '').trim()) : undefined;
}

/** A tool that throws, or waits for approval, can say so in `details` alone. */
const NOT_CARRIED_OUT = ['error', 'blocked', 'approval-pending', 'approval-unavailable'];

/** A command that has an exit code was run, however it ended. */
function wasCarriedOut({ isError, details }: JsonObject): boolean {
  const { status, exitCode } = asRecord(details);
  return typeof exitCode === 'number' || !(isError || NOT_CARRIED_OUT.includes(String(status)));
}

/** What the messages of one turn did. Some models use a call's id again, so a result answers the latest with its id. */
export function openClawActivity(messages: JsonObject[]): { files: string[]; commands: string[] } {
  const asked: JsonObject[] = [];
  const calls: JsonObject[] = [];
  for (const message of messages) {
    asked.push(
      ...asArray(message.content)
        .map(asRecord)
        .filter(({ type }) => type === 'toolCall'),
    );
    const call = message.role === 'toolResult' && asked.findLast(({ id }) => id === message.toolCallId);
    if (call && wasCarriedOut(message)) calls.push(call);
  }
  const argumentOf = (tools: string[], name: string) =>
    calls.flatMap(
      (call) => (tools.includes(String(call.name)) && asString(asRecord(call.arguments)[name])) || [],
    );
  return { files: argumentOf(['write', 'edit'], 'path'), commands: argumentOf(['exec'], 'command') };
}

/** What a call of one of its tools is about to do, if it runs a command or edits a file. */
export function openClawAction(tool: unknown, params: unknown): Action | undefined {
  const { command, path, file_path, input } = asRecord(params);
  if (tool === 'exec') return { command: asString(command) };
  if (tool === 'apply_patch') return { files: patchedFiles(asString(input) ?? '') };
  return tool === 'write' || tool === 'edit'
    ? { files: [asString(path ?? file_path) ?? []].flat() }
    : undefined;
}
