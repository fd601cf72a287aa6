import { atPrompt, inDialect, runPromptHook } from '@hive-mind/engine';
import { asString, type JsonObject } from '@hive-mind/shim-core/internal';
import { dialect, isVsCode } from '../dialect.js';
import { typedIn } from '../history.js';

const promptIn = (payload: JsonObject) => ({
  text: typedIn(asString(payload.prompt) ?? ''),
  captureOnly: isVsCode(payload),
});
runPromptHook(inDialect(dialect, atPrompt('UserPromptSubmit', promptIn)));
