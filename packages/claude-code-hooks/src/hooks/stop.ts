import { claudeTurnActivity } from '@hive-mind/harvest';
import { asString, CLAUDE_CODE, runClaudeHook } from '@hive-mind/shim-core/internal';

runClaudeHook(CLAUDE_CODE, {
  translate: (context, payload) => ({
    ...context,
    ...claudeTurnActivity(asString(payload.transcript_path), context.turnId),
    type: 'reply',
    text: asString(payload.last_assistant_message) ?? '',
    continued: payload.stop_hook_active === true,
  }),
});
