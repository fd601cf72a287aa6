import { inDialect, runPromptHook } from '@hive-mind/engine';
import { asString } from '@hive-mind/shim-core/internal';
import { dialect } from '../dialect.js';
import { geminiTypedText } from '../messages.js';

runPromptHook(
  inDialect(dialect, {
    injectsAs: 'BeforeAgent',
    translate: (context, payload) => ({
      ...context,
      type: 'prompt',
      text: geminiTypedText(asString(payload.prompt) ?? ''),
    }),
  }),
);
