import { codexTurnActivity } from '@hive-mind/harvest';
import { asString, runClaudeHook } from '@hive-mind/shim-core/internal';
import { dialect } from '../dialect.js';

runClaudeHook(dialect, {
  translate: (context, payload) => ({
    ...context,
    ...codexTurnActivity(asString(payload.transcript_path), context.turnId, context.cwd),
    type: 'reply',
    text: asString(payload.last_assistant_message) ?? '',
  }),
});
