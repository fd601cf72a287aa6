import { atPrompt, inDialect, runPromptHook } from '@hive-mind/engine';
import { asString } from '@hive-mind/shim-core/internal';
import { dialect } from '../dialect.js';

// The event fires for tool results and other hooks' words too. Only what a person submitted has this field.
const prompt = atPrompt('UserPromptSubmit', ({ submitted_prompt }) => {
  const text = asString(submitted_prompt);
  return text ? { text } : undefined;
});
runPromptHook(inDialect(dialect, prompt));
