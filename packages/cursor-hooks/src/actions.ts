import { type Action, asArray, asRecord, asString, type JsonObject } from '@hive-mind/shim-core/internal';
import { fromCursorPath } from './payloads.js';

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
