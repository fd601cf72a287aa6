import { afterFailure, inDialect, runActionHook } from '@hive-mind/engine';
import { asRecord } from '@hive-mind/shim-core/internal';
import { endingIn } from '../actions.js';
import { dialect } from '../dialect.js';

const failure = afterFailure('PostToolUse', ({ tool_result }) => {
  const { output, hasPassed } = endingIn(asRecord(tool_result).text_result_for_llm);
  return hasPassed ? undefined : { output };
});
runActionHook(inDialect(dialect, failure));
