import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import {
  asArray,
  asRecord,
  asString,
  homeDir,
  type JsonObject,
  listDir,
  parseObject,
  shortHash,
} from '@hive-mind/shim-core/internal';
import { type Activity, AgentTurns } from '../chats/agent-turns.js';
import { skip } from '../chats/read-records.js';
import { recordsOf } from '../input-lines.js';
import type { FormatReader } from '../reader.js';
import { parseTime } from '../time.js';

/** Ciphertext, or protobuf with no public schema. Neither has anything to know it by but its place. */
const OWN_STORE = /antigravity[^\\/]*[\\/]conversations[\\/][^\\/]+\.(?:pb|db)$/;
const LOG = /([^\\/]+)[\\/]\.system_generated[\\/]logs[\\/]/;
/** Where there are both, the other has its long messages cut. */
const FULL_LOG = 'transcript_full.jsonl';
const METADATA = /<(ADDITIONAL_METADATA|USER_SETTINGS_CHANGE)>.*?(?:<\/\1>|$)/gs;
const EDITS = /^(?:write_to_file|(?:multi_)?replace_file_content)$/;

function requestIn(content: string): string {
  const said = content.replace(METADATA, '');
  return (/<USER_REQUEST>(.*)<\/USER_REQUEST>/s.exec(said)?.[1] ?? said.replace('<USER_REQUEST>', '')).trim();
}

/** The shorter log holds each argument as JSON, quotes and all. */
const argument = (value: unknown) => asString(parseObject(`{"value":${value}}`)?.value) ?? asString(value);

const NEVER_RAN = /^(?:(?:Created|Completed) At: .*\n)*Encountered error in step execution/;

/** What is left of a call, given the step that answers it. A command that ran and failed is an `ERROR` too. */
function carriedOut({ file, command }: Activity, { type, status, content }: JsonObject): Activity {
  if (type === 'ERROR_MESSAGE' || status === 'CANCELED' || NEVER_RAN.test(String(content))) return {};
  return status === 'ERROR' ? { command } : { file, command };
}

const isBestLog = (path: string) =>
  basename(path) === FULL_LOG ||
  (basename(path) === 'transcript.jsonl' && !existsSync(join(dirname(path), FULL_LOG)));

export const antigravityReader: FormatReader = {
  name: 'antigravity',
  roots(env) {
    const home = join(homeDir(env), '.gemini');
    return listDir(home)
      .filter((name) => name.startsWith('antigravity'))
      .flatMap((name) => [join(home, name, 'brain'), join(home, name, 'conversations')]);
  },
  isCandidate: (path) => OWN_STORE.test(path) || isBestLog(path),
  recognises: ({ name, head }) =>
    OWN_STORE.test(name) || (/^\s*\{/.test(head) && /"source"\s*:\s*"(?:USER_EXPLICIT|MODEL)"/.test(head)),
  async *read(input) {
    if (OWN_STORE.test(input.name))
      return yield* skip("conversations in Antigravity's encrypted store, which is not supported");
    const turns = new AgentTurns();
    let id = LOG.exec(input.name)?.[1];
    let cwd: string | undefined;
    // Results name no call. They follow in the order of the calls.
    const unanswered: Activity[] = [];
    const keepUnanswered = () => {
      for (const call of unanswered.splice(0)) turns.use(call);
    };
    for await (const line of recordsOf(input)) {
      if (line.kind === 'problem') {
        yield line;
        continue;
      }
      const { source, type = 'PLANNER_RESPONSE', content, created_at, tool_calls } = line.record;
      // Every log has the same name, so one that has left its folder is known by how it starts.
      id ??= shortHash('antigravity', String(created_at), String(content));
      if (source === 'USER_EXPLICIT' || type === 'PLANNER_RESPONSE') keepUnanswered();
      const call = (source === 'MODEL' || type === 'ERROR_MESSAGE') && unanswered.shift();
      if (call) turns.use(carriedOut(call, line.record));
      if (source === 'USER_EXPLICIT' && (line.record.type ?? 'USER_INPUT') === 'USER_INPUT')
        turns.prompt(requestIn(asString(content) ?? ''), parseTime(created_at));
      if (source !== 'MODEL' || type !== 'PLANNER_RESPONSE') continue;
      turns.say(asString(content), parseTime(created_at));
      for (const { name, args } of asArray(tool_calls).map(asRecord)) {
        const { TargetFile, CommandLine, Cwd } = asRecord(args);
        unanswered.push({
          file: EDITS.test(String(name)) ? argument(TargetFile) : undefined,
          command: argument(CommandLine),
        });
        cwd ??= argument(Cwd);
      }
    }
    keepUnanswered();
    if (id) yield* turns.items(input, { id, cwd });
  },
};
