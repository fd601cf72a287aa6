// Cursor's payloads. It sends them to its own hooks, and to those in Claude Code's config too.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import {
  asArray,
  asRecord,
  asString,
  type Env,
  type EventContext,
  type HookEvent,
  homeDir,
  type JsonObject,
  listDir,
  PayloadError,
  readIfExists,
} from '@hive-mind/shim-core/internal';
import { foldersMeant } from './garbled-paths.js';
import { CURSOR } from './traits.js';

export const cursorConfigPath = (env: Env = process.env): string =>
  join(homeDir(env), '.cursor', 'hooks.json');

export const isCursorPayload = (payload: JsonObject): boolean => 'cursor_version' in payload;

/** Plugins are in `local/<name>` or, from a marketplace, in `cache/<marketplace>/<plugin>/<version>`. */
function hasOurCursorPlugin(env: Env): boolean {
  const plugins = join(homeDir(env), '.cursor', 'plugins');
  const below = (dir: string) => listDir(dir).map((name) => join(dir, name));
  const folders = [
    ...below(join(plugins, 'local')),
    ...below(join(plugins, 'cache')).flatMap(below).flatMap(below),
  ];
  return folders.some((folder) => existsSync(join(folder, 'runtime', 'bin', 'hive-mind-hook.cjs')));
}

export function hasOurCursorHooks(env: Env = process.env): boolean {
  return (
    /hive-mind-hook\S* cursor /.test(readIfExists(cursorConfigPath(env)) ?? '') || hasOurCursorPlugin(env)
  );
}

/** On Windows it writes `/c:/Users`, with the drive in either case. */
export function fromCursorPath(path: string): string {
  return path.replace(/^\/?([a-z]):(?=[\\/])/i, (_, drive: string) => `${drive.toUpperCase()}:`);
}

/** Fields are picked one by one, so the user's email goes no further. */
export function cursorContext(payload: JsonObject): EventContext & { turnId?: string } {
  const sessionId = asString(payload.conversation_id) ?? asString(payload.session_id);
  if (!sessionId) throw new PayloadError('the payload has no conversation_id');
  // A hook starts in ~/.cursor, and `cwd` is a tool's own, so neither says what the conversation is about.
  const roots = asArray(payload.workspace_roots).flatMap((root) => asString(root) ?? []);
  const named = fromCursorPath(process.env.CURSOR_PROJECT_DIR ?? '');
  const [cwd = named, ...otherFolders] = roots.flatMap((root) => foldersMeant(fromCursorPath(root), named));
  const generation = asString(payload.generation_id);
  return {
    ...CURSOR,
    sessionId,
    cwd,
    otherFolders,
    // The CLI sends the conversation's id where it has none for the turn.
    turnId: generation === sessionId ? undefined : generation,
    hostVersion: asString(payload.cursor_version),
    scripted: payload.is_background_agent === true,
  };
}

export function cursorEvent(payload: JsonObject): HookEvent | undefined {
  const context = cursorContext(payload);
  const listOf = (value: unknown) => (typeof value === 'string' ? [value] : []);
  switch (payload.hook_event_name) {
    case 'sessionStart':
      return { ...context, type: 'session-start' };
    case 'beforeSubmitPrompt':
      return { ...context, type: 'prompt', text: asString(payload.prompt) ?? '' };
    case 'afterFileEdit':
      return { ...context, type: 'activity', files: listOf(payload.file_path).map(fromCursorPath) };
    case 'postToolUse':
      return {
        ...context,
        type: 'activity',
        commands: payload.tool_name === 'Shell' ? listOf(asRecord(payload.tool_input).command) : [],
      };
    case 'afterAgentResponse':
      // It can fire for each message of a turn. They share a turn id, so the last becomes the reply.
      return { ...context, type: 'reply', text: asString(payload.text) ?? '' };
    case 'preCompact':
      return { ...context, type: 'compact' };
    case 'stop':
      // It carries no text. All that it can do is have the spool drained.
      return { ...context, type: 'history', messages: [] };
    default:
      return undefined;
  }
}
