import { cursorSessionMessages } from '@hive-mind/harvest';
import { asString, cursorContext, runStdinHook } from '@hive-mind/shim-core/internal';

// Print mode fires no prompt or reply event, so its turns come from the transcript.
void runStdinHook({
  shim: 'cursor',
  translate(payload) {
    const context = cursorContext(payload);
    return {
      ...context,
      type: 'history',
      isLast: true,
      messages: cursorSessionMessages(asString(payload.transcript_path), context),
    };
  },
});
