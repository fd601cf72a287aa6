import { inDialect, runHook } from '@hive-mind/engine';
import { endOfTurn } from '@hive-mind/harvest';
import { asString } from '@hive-mind/shim-core/internal';
import { dialect } from '../dialect.js';
import { latestTurns } from '../turns.js';
import { withoutDirectives } from '../typed-words.js';

runHook(
  inDialect(dialect, {
    translate: (context, payload) => ({
      ...context,
      ...endOfTurn(latestTurns(payload), context.turnId),
      type: 'reply',
      text: withoutDirectives(asString(payload.last_assistant_message) ?? ''),
    }),
  }),
);
