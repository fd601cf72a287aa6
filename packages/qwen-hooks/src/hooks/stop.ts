import { inDialect, runHook } from '@hive-mind/engine';
import { endOfDialogue } from '@hive-mind/harvest';
import { asString } from '@hive-mind/shim-core/internal';
import { dialect } from '../dialect.js';
import { latestTurns } from '../history.js';

runHook(
  inDialect(dialect, {
    translate: (context, { transcript_path, last_assistant_message, stop_hook_active }) => ({
      ...context,
      ...endOfDialogue(latestTurns(asString(transcript_path), context)),
      type: 'reply',
      text: asString(last_assistant_message) ?? '',
      continued: stop_hook_active === true,
    }),
  }),
);
