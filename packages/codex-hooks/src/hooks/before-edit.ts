import { inDialect, runHook } from '@hive-mind/engine';
import { patchedFiles } from '@hive-mind/harvest';
import { asRecord, asString } from '@hive-mind/shim-core/internal';
import { dialect } from '../dialect.js';

runHook(
  inDialect(dialect, {
    injectsAs: 'PreToolUse',
    inSubagents: true,
    translate: (context, { tool_input }) => ({
      ...context,
      type: 'before-edit',
      files: patchedFiles(asString(asRecord(tool_input).command) ?? ''),
    }),
  }),
);
