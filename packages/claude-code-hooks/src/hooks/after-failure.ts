import { afterFailure, inDialect, runActionHook } from '@hive-mind/engine';
import { asString } from '@hive-mind/shim-core/internal';
import { dialect } from '../payloads.js';

// The error opens with a line of the host's own, which gives the exit code.
runActionHook(
  inDialect(
    dialect,
    afterFailure('PostToolUseFailure', ({ error, is_interrupt }) =>
      is_interrupt ? undefined : { output: (asString(error) ?? '').replace(/^Exit code \d+\n/, '') },
    ),
  ),
);
