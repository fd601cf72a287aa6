import { atPrompt, inDialect, runPromptHook } from '@hive-mind/engine';
import { asString, type JsonObject } from '@hive-mind/shim-core/internal';
import { dialect, isVsCode } from '../dialect.js';

const promptIn = (payload: JsonObject) => ({
  text: asString(payload.prompt) ?? '',
  captureOnly: isVsCode(payload),
});
runPromptHook(inDialect(dialect, atPrompt('UserPromptSubmit', promptIn)));
