import { inDialect, runPromptHook } from '@hive-mind/engine';
import { asString } from '@hive-mind/shim-core/internal';
import { dialect, isVsCode } from '../dialect.js';

runPromptHook(
  inDialect(dialect, {
    injectsAs: 'UserPromptSubmit',
    translate: (context, payload) => ({
      ...context,
      type: 'prompt',
      text: asString(payload.prompt) ?? '',
      captureOnly: isVsCode(payload),
    }),
  }),
);
