import { inDialect, runHook } from '@hive-mind/engine';
import { endOfTurn } from '@hive-mind/harvest';
import { asString } from '@hive-mind/shim-core/internal';
import { dialect } from '../payloads.js';
import { latestTurns } from '../turns.js';
import { realReply } from '../typed-words.js';

runHook(
  inDialect(dialect, {
    translate: (context, payload) => ({
      ...context,
      ...(context.readDetails && endOfTurn(latestTurns(payload.transcript_path), context.turnId)),
      type: 'reply',
      text: realReply(asString(payload.last_assistant_message) ?? ''),
      continued: payload.stop_hook_active === true,
    }),
  }),
);
