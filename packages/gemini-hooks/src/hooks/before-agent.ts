import { atPrompt, inDialect, runPromptHook } from '@hive-mind/engine';
import { asString } from '@hive-mind/shim-core/internal';
import { dialect } from '../dialect.js';
import { geminiTypedText } from '../messages.js';

const prompt = atPrompt('BeforeAgent', (payload) => ({
  text: geminiTypedText(asString(payload.prompt) ?? ''),
}));
runPromptHook(inDialect(dialect, prompt));
