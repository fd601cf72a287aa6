// What OpenClaw's plugin and its history reader must agree on.
import { basename, join, resolve } from 'node:path';
import {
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

export function openClawActivity(messages: JsonObject[]): { files: string[]; commands: string[] } {
  const calls = messages
    .flatMap(({ content }) => asArray(content).map(asRecord))
    .filter((block) => block.type === 'toolCall');
  const argumentOf = (tools: string[], name: string) =>
    calls.flatMap(
      (call) => (tools.includes(String(call.name)) && asString(asRecord(call.arguments)[name])) || [],
    );
  return { files: argumentOf(['write', 'edit'], 'path'), commands: argumentOf(['exec'], 'command') };
}
