import { runStdinHook } from '@hive-mind/shim-core/internal';
import { EDIT_GUARD } from '../edit-guard.js';

void runStdinHook({
  ...EDIT_GUARD,
  respond: ({ warning }) => (warning ? { systemMessage: warning } : undefined),
});
