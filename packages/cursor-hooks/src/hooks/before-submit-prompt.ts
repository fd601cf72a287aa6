import { cursorEvent, runStdinHook } from '@hive-mind/shim-core/internal';

// A warning has no way to the user here: Cursor shows `user_message` only when it blocks the prompt.
void runStdinHook({
  shim: 'cursor',
  translate: cursorEvent,
  respond: ({ context }) => ({ continue: true, additional_context: context }),
});
