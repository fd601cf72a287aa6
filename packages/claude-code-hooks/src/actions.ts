import { type Action, asRecord, asString, type JsonObject } from '@hive-mind/shim-core/internal';

/** What a tool call is about to do. */
export function actionOf({ tool_input, cwd }: JsonObject): Action & { cwd: string } {
  const { command, file_path, notebook_path } = asRecord(tool_input);
  return {
    cwd: asString(cwd) ?? '',
    command: asString(command),
    files: [asString(file_path ?? notebook_path) ?? []].flat(),
  };
}
