import { patchedFiles } from '@hive-mind/harvest';
import { type Action, asRecord, asString, type JsonObject } from '@hive-mind/shim-core/internal';

/** Its hooks give a tool Claude Code's name for it, and its history gives its own. */
const EDIT_TOOLS = ['Write', 'Edit', 'create', 'edit', 'apply_patch'];
const SHELL_TOOLS = ['Bash', 'bash', 'powershell'];

export function actionOf({ tool_name, tool_input, cwd }: JsonObject): Action & { cwd: string } {
  const { command, path, input } = asRecord(tool_input);
  const edited = [asString(path) ?? patchedFiles(asString(input ?? tool_input) ?? '')].flat();
  return {
    cwd: asString(cwd) ?? '',
    command: SHELL_TOOLS.includes(String(tool_name)) ? asString(command) : undefined,
    files: EDIT_TOOLS.includes(String(tool_name)) ? edited : [],
  };
}

/** A command that fails is a call that succeeded, and only this last line tells. */
export function endingIn(result: unknown): { output: string; hasPassed: boolean } {
  const [output = '', code] = (asString(result) ?? '').split(/\n?<.*with exit code (\d+)>/);
  return { output, hasPassed: !Number(code) };
}
