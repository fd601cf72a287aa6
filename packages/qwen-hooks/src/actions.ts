import { type Action, asRecord, asString, type JsonObject } from '@hive-mind/shim-core/internal';

export const EDIT_TOOLS = ['write_file', 'edit', 'notebook_edit'];

export function actionOf({ tool_name, tool_input, cwd }: JsonObject): Action & { cwd: string } {
  const { command, file_path, notebook_path } = asRecord(tool_input);
  const file = EDIT_TOOLS.includes(String(tool_name)) && asString(file_path ?? notebook_path);
  return { cwd: asString(cwd) ?? '', command: asString(command), files: file ? [file] : [] };
}

/** What a command printed, in the report that the model is given. */
export const outputIn = (report: unknown): string =>
  /^Output: ([\s\S]*)\nError: .*\nExit Code: /m
    .exec(asString(report) ?? '')?.[1]
    ?.replace(/^\(empty\)$/, '') ?? '';
