import {
  asRecord,
  asString,
  cursorContext,
  fromCursorPath,
  runStdinHook,
} from '@hive-mind/shim-core/internal';

// The edit guard. `preToolUse` is a permission gate, where any answer approves or blocks, so the model is told after.
void runStdinHook({
  shim: 'cursor',
  translate(payload) {
    const { file_path, path } = asRecord(payload.tool_input);
    const files = [asString(file_path ?? path) ?? []].flat().map(fromCursorPath);
    return { ...cursorContext(payload), type: 'before-edit', files };
  },
  respond: ({ context }) => (context ? { additional_context: context } : undefined),
});
