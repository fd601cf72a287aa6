import { atPrompt, inDialect, runPromptHook } from '@hive-mind/engine';
import { dialect } from '../dialect.js';
import { typedIn } from '../history.js';

// The event fires for tool results and other hooks' words too. Only what a person submitted has `submitted_prompt`.
const prompt = atPrompt('UserPromptSubmit', (payload) => {
  const text = typedIn(payload);
  return text ? { text } : undefined;
});
runPromptHook(inDialect(dialect, prompt));
