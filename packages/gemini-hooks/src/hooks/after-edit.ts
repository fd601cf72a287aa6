import { inDialect, runActionHook } from '@hive-mind/engine';
import { actionOf } from '../actions.js';
import { dialect } from '../dialect.js';

runActionHook({
  ...inDialect(dialect, {
    translate: (context, payload) => ({
      ...context,
      type: 'before-edit',
      files: actionOf(payload).files ?? [],
    }),
  }),
  respond: ({ context }) =>
    context ? { hookSpecificOutput: { hookEventName: 'AfterTool', additionalContext: context } } : undefined,
});
