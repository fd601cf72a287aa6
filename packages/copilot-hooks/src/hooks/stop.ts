import { inDialect, runHook } from '@hive-mind/engine';
import { endOfDialogue } from '@hive-mind/harvest';
import { asString } from '@hive-mind/shim-core/internal';
import { dialect, isVsCode } from '../dialect.js';
import { latestTurns } from '../history.js';

runHook(
  inDialect(dialect, {
    translate(context, payload) {
      const endedAt = isVsCode(payload) ? undefined : asString(payload.timestamp);
      const turns = latestTurns(asString(payload.transcript_path), context, endedAt);
      const text = turns.at(-1)?.reply?.text ?? '';
      return {
        ...context,
        ...endOfDialogue(turns),
        type: 'reply',
        text,
        continued: payload.stop_hook_active === true,
      };
    },
  }),
);
