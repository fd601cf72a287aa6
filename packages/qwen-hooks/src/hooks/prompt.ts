import { inDialect, runPromptHook } from '@hive-mind/engine';
import { asString } from '@hive-mind/shim-core/internal';
import { dialect } from '../dialect.js';

runPromptHook(
  inDialect(dialect, {
    injectsAs: 'UserPromptSubmit',
    // The event fires for tool results and other hooks' words too. Only what a person submitted has this field.
    translate(context, { submitted_prompt }) {
      const text = asString(submitted_prompt);
      return text ? { ...context, type: 'prompt', text } : undefined;
    },
  }),
);
