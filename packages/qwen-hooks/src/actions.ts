import { type Action, asRecord, asString, type JsonObject } from '@hive-mind/shim-core/internal';

export function actionOf({ tool_name, tool_input, cwd }: JsonObject): Action & { cwd: string } {
  const { command, file_path } = asRecord(tool_input);
  const file = ['write_file', 'edit'].includes(String(tool_name)) && asString(file_path);
  return { cwd: asString(cwd) ?? '', command: asString(command), files: file ? [file] : [] };
}

/** What a command printed, in the report that the model is given. */
export const outputIn = (report: unknown): string =>
  /^Output: ([\s\S]*)\nError: .*\nExit Code: /m
    .exec(asString(report) ?? '')?.[1]
    ?.replace(/^\(empty\)$/, '') ?? '';
