import { inDialect } from '@hive-mind/engine';
import { asRecord, asString, type StdinHook } from '@hive-mind/shim-core/internal';
import { dialect } from './dialect.js';

/** `BeforeTool` can tell only the user, and `AfterTool` the model, so each passes on its half of the result. */
export const EDIT_GUARD: StdinHook = inDialect(dialect, {
  translate: (context, { tool_input }) => ({
    ...context,
    type: 'before-edit',
    files: [asString(asRecord(tool_input).file_path) ?? []].flat(),
  }),
});
