import { inDialect, runHook } from '@hive-mind/engine';
import { endOfTurn } from '@hive-mind/harvest';
import { asString } from '@hive-mind/shim-core/internal';
import { dialect } from '../dialect.js';
import { latestTurns } from '../history.js';

runHook(
  inDialect(dialect, {
    translate: (context, { transcript_path, last_assistant_message, stop_hook_active }) => ({
      ...context,
      ...endOfTurn(latestTurns(asString(transcript_path), context), undefined),
      type: 'reply',
      text: asString(last_assistant_message) ?? '',
      continued: stop_hook_active === true,
    }),
  }),
);
