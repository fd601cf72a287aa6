import { atPrompt, inDialect, runPromptHook } from '@hive-mind/engine';
import { asString } from '@hive-mind/shim-core/internal';
import { dialect } from '../dialect.js';
import { promptIn } from '../typed-words.js';

const prompt = atPrompt('UserPromptSubmit', (payload) => promptIn(asString(payload.prompt) ?? ''));
runPromptHook(inDialect(dialect, prompt));
