import { atReply, inDialect, runHook } from '@hive-mind/engine';
import { endOfDialogue } from '@hive-mind/harvest';
import { asString } from '@hive-mind/shim-core/internal';
import { dialect } from '../dialect.js';
import { latestTurns } from '../history.js';

const reply = atReply(({ transcript_path, last_assistant_message, timestamp }, context) => {
  const text = asString(last_assistant_message) ?? '';
  const turns = latestTurns(asString(transcript_path), context, { text, at: asString(timestamp) });
  return { ...endOfDialogue(turns), text };
});
runHook(inDialect(dialect, reply));
