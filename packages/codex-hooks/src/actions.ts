import { patchedFiles } from '@hive-mind/harvest';
import { type Action, asRecord, asString, type JsonObject } from '@hive-mind/shim-core/internal';

/** What a tool call is about to do. */
export function actionOf({ tool_name, tool_input, cwd }: JsonObject): Action & { cwd: string } {
  const command = asString(asRecord(tool_input).command) ?? '';
  return {
    cwd: asString(cwd) ?? '',
    ...(tool_name === 'apply_patch' ? { files: patchedFiles(command) } : { command }),
  };
}
