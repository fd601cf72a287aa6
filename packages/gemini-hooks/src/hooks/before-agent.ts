import { geminiTypedText } from '@hive-mind/harvest';
import { asString, runClaudeHook } from '@hive-mind/shim-core/internal';
import { dialect } from '../dialect.js';

runClaudeHook(dialect, {
  injectsAs: 'BeforeAgent',
  translate: (context, payload) => ({
    ...context,
    type: 'prompt',
    text: geminiTypedText(asString(payload.prompt) ?? ''),
  }),
});
