import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { asArray, asRecord, asString, type JsonObject } from '@hive-mind/shim-core/internal';
import type { HostDescription, InstalledHook, RehearsedTurn } from '../host-description.js';
import { RehearsalError, runLogged } from '../rehearsal.js';
import { requestLines, resultIn } from '../server-session.js';
import type { Player, Scratch } from './site.js';

/** The host fills each `${field}` of an entry's input from the payload. */
function filledIn({ input }: JsonObject, payload: JsonObject): JsonObject {
  const fill = (value: unknown) =>
    String(value).replace(/\$\{(\w+)\}/g, (_, field: string) => String(payload[field] ?? ''));
  return Object.fromEntries(Object.entries(asRecord(input)).map(([name, value]) => [name, fill(value)]));
}

function withPayload({ takesHereDocument }: HostDescription, command: string, payload: JsonObject) {
  const input = JSON.stringify(payload);
  return takesHereDocument && process.platform !== 'win32'
    ? { command: `${command} <<'PAYLOAD'\n${input}\nPAYLOAD`, input: '' }
    : { command, input };
}

function fire(
  host: HostDescription,
  hook: InstalledHook,
  payload: JsonObject,
  scratch: Scratch,
): Promise<JsonObject> {
  const { event, command, script, entry } = hook;
  const shim = host.id;
  if (command)
    return runLogged({ subject: `The ${event} hook`, shim, ...withPayload(host, command, payload) }, scratch);
  const subject = `The ${event} hook, which the MCP server answers,`;
  if (!scratch.server) throw new RehearsalError(`${subject} has no server to call.`);
  const input = requestLines('tools/call', { name: script, arguments: filledIn(entry, payload) });
  const answerIn = (stdout: string) => asString(asRecord(asArray(resultIn(stdout).content)[0]).text);
  return runLogged({ subject, shim, ...scratch.server, input, answerIn }, scratch);
}

function writeTranscript(host: HostDescription, turn: RehearsedTurn, { cwd }: Scratch): JsonObject {
  if (!host.transcript) return {};
  const path = join(cwd, `${turn.sessionId}.jsonl`);
  writeFileSync(
    path,
    host
      .transcript(turn)
      .map((record) => `${JSON.stringify(record)}\n`)
      .join(''),
  );
  return { transcript_path: path };
}

/** Plays a host that has hooks in its config, through the entries that are really there. */
export function hookPlayer(host: HostDescription, installed: InstalledHook[], scratch: Scratch): Player {
  return async (turn, ...roles) => {
    const injected: (string | undefined)[] = [];
    for (const { event, script, role } of roles.flatMap((role) =>
      host.hooks.filter((hook) => hook.role === role),
    )) {
      const hook = installed.find((entry) => entry.event === event && entry.script === script);
      if (!hook) throw new RehearsalError(`The ${event} hook is not in the config.`);
      const transcript = role === 'reply' && writeTranscript(host, turn, scratch);
      const answer = await fire(host, hook, { ...host.payload(event, turn), ...transcript }, scratch);
      injected.push(
        asString(asRecord(answer.hookSpecificOutput).additionalContext ?? answer.additional_context),
      );
    }
    return injected.filter(Boolean).join('\n');
  };
}
