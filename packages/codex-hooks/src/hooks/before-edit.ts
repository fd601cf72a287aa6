import { patchedFiles } from '@hive-mind/harvest';
import { asRecord, asString, runClaudeHook } from '@hive-mind/shim-core/internal';
import { dialect } from '../dialect.js';

runClaudeHook(dialect, {
  injectsAs: 'PreToolUse',
  inSubagents: true,
  translate: (context, { tool_input }) => ({
    ...context,
    type: 'before-edit',
    files: patchedFiles(asString(asRecord(tool_input).command) ?? ''),
  }),
});
