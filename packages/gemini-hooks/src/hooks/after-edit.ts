import { runStdinHook } from '@hive-mind/shim-core/internal';
import { EDIT_GUARD } from '../edit-guard.js';

void runStdinHook({
  ...EDIT_GUARD,
  respond: ({ context }) =>
    context ? { hookSpecificOutput: { hookEventName: 'AfterTool', additionalContext: context } } : undefined,
});
