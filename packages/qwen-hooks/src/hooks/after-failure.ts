import { afterFailure, inDialect, runActionHook } from '@hive-mind/engine';
import { outputIn } from '../actions.js';
import { dialect } from '../dialect.js';

runActionHook(
  inDialect(
    dialect,
    afterFailure('PostToolUseFailure', ({ error, is_interrupt }) =>
      is_interrupt ? undefined : { output: outputIn(error) },
    ),
  ),
);
