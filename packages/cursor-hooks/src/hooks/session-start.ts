import { cursorEvent, runStdinHook } from '@hive-mind/shim-core/internal';

void runStdinHook({
  shim: 'cursor',
  translate: cursorEvent,
  respond: ({ context }) => (context ? { additional_context: context } : undefined),
});
