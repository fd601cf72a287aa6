import { afterFailure, inDialect, runActionHook } from '@hive-mind/engine';
import { asRecord, asString } from '@hive-mind/shim-core/internal';
import { dialect } from '../dialect.js';

/** How the model is given the result of a command that has failed. */
const FAILED = /Output: ([\s\S]*)\nExit Code: [1-9]/;

runActionHook(
  inDialect(
    dialect,
    afterFailure('AfterTool', ({ tool_response }) => {
      const output = FAILED.exec(asString(asRecord(tool_response).llmContent) ?? '')?.[1];
      return output === undefined ? undefined : { output };
    }),
  ),
);
