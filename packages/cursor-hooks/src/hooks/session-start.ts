import { runHook } from '@hive-mind/engine';
import { cursorEvent } from '../payloads.js';

runHook({
  shim: 'cursor',
  translate: cursorEvent,
  respond: ({ context }) => (context ? { additional_context: context } : undefined),
});
