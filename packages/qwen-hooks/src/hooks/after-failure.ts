import { afterFailure, inDialect, runActionHook } from '@hive-mind/engine';
import { outputIn } from '../actions.js';
import { dialect } from '../dialect.js';

const failure = afterFailure('PostToolUseFailure', ({ error, is_interrupt }) =>
  is_interrupt ? undefined : { output: outputIn(error) },
);
runActionHook(inDialect(dialect, failure));
