import { readdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import {
  type HistorySource,
  isTurnEvent,
  MAX_TAIL_BYTES,
  newTurn,
  patchedFiles,
  type ReadOptions,
  readJsonLines,
  type TurnDraft,
  turnEvents,
} from '@hive-mind/harvest';
import {
  asArray,
  asRecord,
  asString,
  type Env,
  type EventContext,
  homeDir,
  type JsonObject,
  listDir,
  parseObject,
  readIfExists,
  type TurnEvent,
} from '@hive-mind/shim-core/internal';
import { cursorDatabaseEvents } from './chat-database.js';
import { fromCursorPath } from './payloads.js';
import { CURSOR } from './traits.js';

const EDIT_TOOLS = ['Write', 'StrReplace', 'Delete'];

/** Tags are not escaped, so the prompt runs to the last closing one. Its time reads "Monday, Aug 24, 2026, 3:01 PM (UTC-5)". */
function promptOf(text: string): { text: string; timestamp?: string } {
  const written = /<timestamp>(?:\w+day, )?(.*?)<\/timestamp>/.exec(text)?.[1];
  const time = Date.parse(written?.replace(/[()]/g, '') ?? '');
  const typed = /<user_query>([\s\S]*)<\/user_query>/.exec(text)?.[1] ?? text;
  return { text: typed.trim(), timestamp: Number.isNaN(time) ? undefined : new Date(time).toISOString() };
}

function addToolCall({ files, commands }: TurnDraft, { name, input }: JsonObject): void {
  const { path, command } = asRecord(input);
  if (name === 'Shell' && typeof command === 'string') commands.push(command);
  if (name === 'ApplyPatch') files.push(...patchedFiles(String(input)).map(fromCursorPath));
  if (EDIT_TOOLS.includes(String(name)) && typeof path === 'string') files.push(fromCursorPath(path));
}

function* foldTurns(records: Iterable<JsonObject>, context: EventContext): Generator<TurnDraft> {
  let turn: TurnDraft | undefined;
  for (const record of records) {
    const parts = asArray(asRecord(record.message).content).map(asRecord);
    const text = parts.flatMap((part) => asString(part.text) ?? []).join('\n');
    if (record.role === 'user' && text) {
      turn = newTurn(context);
      turn.prompts.push(promptOf(text));
      yield turn;
    } else if (turn && record.role === 'assistant') {
      const calls = parts.filter((part) => part.type === 'tool_use');
      for (const call of calls) addToolCall(turn, call);
      // The mark stands for reasoning that Cursor leaves out.
      const said = text.replaceAll('[REDACTED]', '').trim();
      if (calls.length > 0) turn.reply = undefined;
      else if (said) turn.reply = { text: said, timestamp: turn.prompts[0]?.timestamp };
      turn.finished = turn.reply !== undefined;
    } else if (turn && record.type === 'turn_ended') {
      turn.finished = true;
    }
  }
}

/** A session that has just ended. A transcript too long for a hook is left to harvest. */
export function cursorSessionMessages(
  transcript: string | undefined,
  { sessionId, cwd, hostVersion }: EventContext,
): TurnEvent[] {
  const stats = transcript === undefined ? undefined : statSync(transcript, { throwIfNoEntry: false });
  if (!transcript || !stats?.isFile() || stats.size > MAX_TAIL_BYTES) return [];
  const options = { isIdle: true, modifiedAt: new Date().toISOString(), seen: new Set<string>() };
  return [
    ...turnEvents(foldTurns(readJsonLines(transcript), { ...CURSOR, sessionId, cwd, hostVersion }), options),
  ].filter(isTurnEvent);
}

const slugOf = (name: string) =>
  name
    .replace(/[^a-z0-9]+/gi, '-')
    .replace(/^-|-$/g, '')
    .toLowerCase();

/** Every folder below `dir` whose path from there has this slug. */
function foldersWithSlug(dir: string, slug: string): string[] {
  let names: string[];
  try {
    names = readdirSync(dir);
  } catch {
    return [];
  }
  return names.flatMap((name) => {
    const part = slugOf(name);
    if (part === slug)
      return statSync(join(dir, name), { throwIfNoEntry: false })?.isDirectory() ? [join(dir, name)] : [];
    return part && slug.startsWith(`${part}-`)
      ? foldersWithSlug(join(dir, name), slug.slice(part.length + 1))
      : [];
  });
}

/** A transcript names its folder only by a slug, which cannot be undone. It is trusted if one folder on disk fits it. */
function folderOf(transcript: string, sessionId: string): string {
  const [, cursorDir, name] =
    /^(.*)[\\/]projects[\\/]([^\\/]+)[\\/]agent-transcripts[\\/]/.exec(transcript) ?? [];
  if (!cursorDir || !name) return '';
  for (const workspace of listDir(join(cursorDir, 'chats'))) {
    const cwd = asString(
      parseObject(readIfExists(join(cursorDir, 'chats', workspace, sessionId, 'meta.json')) ?? '')?.cwd,
    );
    if (cwd) return fromCursorPath(cwd);
  }
  const slug = slugOf(name);
  const fitting =
    process.platform === 'win32'
      ? foldersWithSlug(`${slug[0]}:\\`, slug.slice(2))
      : foldersWithSlug('/', slug);
  return fitting.length === 1 ? (fitting[0] ?? '') : '';
}

function readTranscript(path: string, options: ReadOptions): Iterable<TurnDraft> {
  const sessionId = basename(path, '.jsonl');
  options.seen.add(sessionId);
  return foldTurns(readJsonLines(path, options), {
    ...CURSOR,
    sessionId,
    cwd: folderOf(path, sessionId),
  });
}

function userDir(env: Env): string {
  if (process.platform === 'darwin')
    return join(homeDir(env), 'Library', 'Application Support', 'Cursor', 'User');
  return join(
    (process.platform === 'win32' ? env.APPDATA : env.XDG_CONFIG_HOME) || join(homeDir(env), '.config'),
    'Cursor',
    'User',
  );
}

const isDatabase = (path: string) => path.endsWith('.vscdb');

export const cursorHistory: HistorySource = {
  name: 'cursor',
  roots(env) {
    const projects = join(homeDir(env), '.cursor', 'projects');
    const transcripts = listDir(projects).map((slug) => join(projects, slug, 'agent-transcripts'));
    return [...transcripts, join(userDir(env), 'globalStorage', 'state.vscdb')];
  },
  isTranscript: (path) => isDatabase(path) || (path.endsWith('.jsonl') && !/[\\/]subagents[\\/]/.test(path)),
  isDatabase,
  recognises: (record) => typeof record.role === 'string' && Array.isArray(asRecord(record.message).content),
  read: (path, options) =>
    isDatabase(path)
      ? cursorDatabaseEvents(path, options)
      : turnEvents(readTranscript(path, options), options),
};
