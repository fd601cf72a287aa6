import { runHook } from '@hive-mind/engine';
import { EDIT_GUARD } from '../edit-guard.js';

runHook({
  ...EDIT_GUARD,
  respond: ({ warning }) => (warning ? { systemMessage: warning } : undefined),
});
