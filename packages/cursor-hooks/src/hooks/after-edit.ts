import { runHook } from '@hive-mind/engine';
import { actionOf } from '../actions.js';
import { cursorContext } from '../payloads.js';

// The edit guard. `preToolUse` is a permission gate, where any answer approves or blocks, so the model is told after.
runHook({
  shim: 'cursor',
  translate: (payload) => ({
    ...cursorContext(payload),
    type: 'before-edit',
    files: actionOf(payload).files ?? [],
  }),
  respond: ({ context }) => (context ? { additional_context: context } : undefined),
});
