import { atReply, inDialect, runHook } from '@hive-mind/engine';
import { endOfTurn } from '@hive-mind/harvest';
import { asString } from '@hive-mind/shim-core/internal';
import { dialect } from '../payloads.js';
import { latestTurns } from '../turns.js';
import { realReply } from '../typed-words.js';

const reply = atReply((payload, { readDetails, turnId }) => ({
  ...(readDetails && endOfTurn(latestTurns(payload.transcript_path), turnId)),
  text: realReply(asString(payload.last_assistant_message) ?? ''),
}));
runHook(inDialect(dialect, reply));
