import { atReply, inDialect, runHook } from '@hive-mind/engine';
import { asString, withoutSpace } from '@hive-mind/shim-core/internal';
import { dialect } from '../dialect.js';
import { geminiLastTurn } from '../history.js';

const reply = atReply((payload, { cwd }) => {
  // The payload has every message of the turn, with parts of each repeated. The transcript has the answer as it was.
  const response = asString(payload.prompt_response)?.replace('[no response text]', '') ?? '';
  const turn = geminiLastTurn(asString(payload.transcript_path), cwd);
  const isThisTurn = turn.text !== '' && withoutSpace(response).includes(withoutSpace(turn.text));
  return isThisTurn ? turn : { text: response };
});
runHook(inDialect(dialect, reply));
