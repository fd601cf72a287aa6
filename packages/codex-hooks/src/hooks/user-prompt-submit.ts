import { asString, runClaudeHook } from '@hive-mind/shim-core/internal';
import { dialect } from '../dialect.js';

runClaudeHook(dialect, {
  injectsAs: 'UserPromptSubmit',
  translate: (context, payload) => ({ ...context, type: 'prompt', text: asString(payload.prompt) ?? '' }),
});
