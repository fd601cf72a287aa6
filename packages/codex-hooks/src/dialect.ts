import type { Dialect } from '@hive-mind/engine';
import { latestDetails } from '@hive-mind/harvest';
import { asString } from '@hive-mind/shim-core/internal';
import { CODEX } from './traits.js';
import { isCodexExec, latestTurns } from './turns.js';

export const dialect: Dialect = {
  ...CODEX,
  details: (payload) => ({
    turnId: asString(payload.turn_id),
    scripted: isCodexExec(asString(payload.transcript_path)),
    readDetails: () => latestDetails(latestTurns(payload)),
  }),
};
