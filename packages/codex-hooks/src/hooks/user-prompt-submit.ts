import { inDialect, runPromptHook } from '@hive-mind/engine';
import { asString } from '@hive-mind/shim-core/internal';
import { dialect } from '../dialect.js';
import { promptIn } from '../typed-words.js';

runPromptHook(
  inDialect(dialect, {
    injectsAs: 'UserPromptSubmit',
    translate: (context, payload) => ({
      ...context,
      type: 'prompt',
      ...promptIn(asString(payload.prompt) ?? ''),
    }),
  }),
);
