import { inDialect, runHook } from '@hive-mind/engine';
import { asRecord, asString } from '@hive-mind/shim-core/internal';
import { dialect } from '../payloads.js';

/** In these, and in a scripted run, nobody expects a question, and an unanswered one would refuse the edit. */
const UNATTENDED_MODES = ['bypassPermissions', 'dontAsk'];

let isAttended = false;

const guard = inDialect(dialect, {
  inSubagents: true,
  translate(context, { tool_input, permission_mode }) {
    isAttended = !context.scripted && !UNATTENDED_MODES.includes(String(permission_mode));
    const { file_path, notebook_path } = asRecord(tool_input);
    return { ...context, type: 'before-edit', files: [asString(file_path ?? notebook_path) ?? []].flat() };
  },
});

runHook({
  ...guard,
  respond({ context, warning }) {
    if (!context) return undefined;
    const told = { hookEventName: 'PreToolUse', additionalContext: context };
    // A `systemMessage` appears only once the edit is done. Before it, the user sees nothing but a question.
    return isAttended
      ? { hookSpecificOutput: { ...told, permissionDecision: 'ask', permissionDecisionReason: warning } }
      : { systemMessage: warning, hookSpecificOutput: told };
  },
});
