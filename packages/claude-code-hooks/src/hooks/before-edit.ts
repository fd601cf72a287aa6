import { beforeAction, inDialect, runActionHook } from '@hive-mind/engine';
import { actionOf } from '../actions.js';
import { dialect } from '../payloads.js';

/** In these, and in a scripted run, nobody expects a question, and an unanswered one would refuse the edit. */
const UNATTENDED_MODES = ['bypassPermissions', 'dontAsk'];

let isAttended = false;

const checked = beforeAction(actionOf, { guardsEdits: true });
const guard = inDialect(dialect, {
  ...checked,
  translate(context, payload) {
    isAttended = !context.scripted && !UNATTENDED_MODES.includes(String(payload.permission_mode));
    return checked.translate(context, payload);
  },
});

runActionHook({
  ...guard,
  respond({ context, warning, stop }) {
    if (!context) return guard.respond?.({ stop });
    const told = { hookEventName: 'PreToolUse', additionalContext: context };
    // A `systemMessage` appears only once the edit is done. Before it, the user sees nothing but a question.
    return isAttended
      ? { hookSpecificOutput: { ...told, permissionDecision: 'ask', permissionDecisionReason: warning } }
      : { systemMessage: warning, hookSpecificOutput: told };
  },
});
