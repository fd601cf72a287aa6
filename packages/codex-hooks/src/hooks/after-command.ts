import { afterFailure, inDialect, runActionHook } from '@hive-mind/engine';
import { asString } from '@hive-mind/shim-core/internal';
import { dialect } from '../dialect.js';

// Codex gives a command's output, and not its exit code.
runActionHook(
  inDialect(
    dialect,
    afterFailure('PostToolUse', ({ tool_response }) => ({
      output: asString(tool_response) ?? '',
      mayHavePassed: true,
    })),
  ),
);
