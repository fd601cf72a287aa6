import { isCodexExec } from '@hive-mind/harvest';
import { asString, type ClaudeDialect } from '@hive-mind/shim-core/internal';

export const dialect: ClaudeDialect = {
  source: 'codex',
  details: (payload) => ({
    turnId: asString(payload.turn_id),
    scripted: isCodexExec(asString(payload.transcript_path)),
  }),
};
