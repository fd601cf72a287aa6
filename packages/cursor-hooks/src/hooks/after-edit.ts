import { runHook } from '@hive-mind/engine';
import { asRecord, asString } from '@hive-mind/shim-core/internal';
import { cursorContext, fromCursorPath } from '../payloads.js';

// The edit guard. `preToolUse` is a permission gate, where any answer approves or blocks, so the model is told after.
runHook({
  shim: 'cursor',
  translate(payload) {
    const { file_path, path } = asRecord(payload.tool_input);
    const files = [asString(file_path ?? path) ?? []].flat().map(fromCursorPath);
    return { ...cursorContext(payload), type: 'before-edit', files };
  },
  respond: ({ context }) => (context ? { additional_context: context } : undefined),
});
