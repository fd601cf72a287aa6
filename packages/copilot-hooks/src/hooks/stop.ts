import { atReply, inDialect, runHook } from '@hive-mind/engine';
import { endOfDialogue } from '@hive-mind/harvest';
import { asString } from '@hive-mind/shim-core/internal';
import { dialect, isVsCode } from '../dialect.js';
import { latestTurns } from '../history.js';

const reply = atReply((payload, context) => {
  const endedAt = isVsCode(payload) ? undefined : asString(payload.timestamp);
  const turns = latestTurns(asString(payload.transcript_path), context, endedAt);
  return { ...endOfDialogue(turns), text: turns.at(-1)?.reply?.text ?? '' };
});
runHook(inDialect(dialect, reply));
