import { beforeAction, inDialect } from '@hive-mind/engine';
import type { StdinHook } from '@hive-mind/shim-core/internal';
import { actionOf } from './actions.js';
import { dialect } from './dialect.js';

/** Short of refusing the call, `BeforeTool` can tell only the user. So the model hears of a lock from `AfterTool`. */
export const beforeTool = (options?: { guardsEdits: boolean }): StdinHook => ({
  ...inDialect(dialect, beforeAction(actionOf, options)),
  respond({ stop, warning }) {
    if (stop) return { decision: 'deny', reason: stop };
    return warning ? { systemMessage: warning } : undefined;
  },
});
