import type { Dialect } from '@hive-mind/engine';
import { asString } from '@hive-mind/shim-core/internal';
import { isCodexExec } from './history.js';
import { CODEX } from './traits.js';

export const dialect: Dialect = {
  ...CODEX,
  details: (payload) => ({
    turnId: asString(payload.turn_id),
    scripted: isCodexExec(asString(payload.transcript_path)),
  }),
};
