import { runPromptHook } from '@hive-mind/engine';
import { cursorEvent } from '../payloads.js';

// A warning has no way to the user here: Cursor shows `user_message` only when it blocks the prompt.
runPromptHook({
  shim: 'cursor',
  translate: cursorEvent,
  respond: ({ context }) => ({ continue: true, additional_context: context }),
});
