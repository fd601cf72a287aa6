import { inDialect, runHook } from '@hive-mind/engine';
import { asString, withoutSpace } from '@hive-mind/shim-core/internal';
import { dialect } from '../dialect.js';
import { geminiLastTurn } from '../history.js';

runHook(
  inDialect(dialect, {
    translate(context, payload) {
      // The payload has every message of the turn, with parts of each repeated. The transcript has the answer as it was.
      const response = asString(payload.prompt_response)?.replace('[no response text]', '') ?? '';
      const turn = geminiLastTurn(asString(payload.transcript_path), context.cwd);
      const isThisTurn = turn.text !== '' && withoutSpace(response).includes(withoutSpace(turn.text));
      return {
        ...context,
        ...(isThisTurn ? turn : { text: response }),
        type: 'reply',
        continued: payload.stop_hook_active === true,
      };
    },
  }),
);
