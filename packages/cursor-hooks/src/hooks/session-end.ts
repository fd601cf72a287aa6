import { runHook } from '@hive-mind/engine';
import { asString } from '@hive-mind/shim-core/internal';
import { cursorSessionMessages } from '../history.js';
import { cursorContext } from '../payloads.js';

// Print mode fires no prompt or reply event, so its turns come from the transcript.
runHook({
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
