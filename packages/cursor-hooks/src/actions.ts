import { isAbsolute } from 'node:path';
import {
  type Action,
  asArray,
  asRecord,
  asString,
  type BeforeActionEvent,
  isWithin,
  type JsonObject,
} from '@hive-mind/shim-core/internal';
import { cursorContext, fromCursorPath } from './payloads.js';

/** What a tool call is about to do. */
export function actionOf({ tool_input, workspace_roots }: JsonObject): Action & { cwd: string } {
  const { command, file_path, path } = asRecord(tool_input);
  const files = [asString(file_path ?? path) ?? []].flat().map(fromCursorPath);
  return {
    cwd: fromCursorPath(asString(asArray(workspace_roots)[0]) ?? ''),
    command: asString(command),
    files,
  };
}

/** A workspace may have several folders, and an action is held to the rules of the one that it happens in. */
export function beforeAction(payload: JsonObject): BeforeActionEvent {
  const [action, context] = [actionOf(payload), cursorContext(payload)];
  const runsIn = asString(asRecord(payload.tool_input).working_directory) ?? asString(payload.cwd) ?? '';
  const place = action.files?.[0] ?? fromCursorPath(runsIn);
  const folders = [context.cwd, ...(context.otherFolders ?? [])];
  const [cwd = context.cwd] = folders
    .filter((folder) => isAbsolute(place) && isWithin(folder, place))
    .sort((a, b) => b.length - a.length);
  return { ...action, ...context, type: 'before-action', cwd, otherFolders: folders };
}
