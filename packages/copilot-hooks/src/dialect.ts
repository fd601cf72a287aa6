import type { Dialect } from '@hive-mind/engine';
import { asString, type HostIdentity, type JsonObject } from '@hive-mind/shim-core/internal';

export const COPILOT: HostIdentity = {
  source: 'copilot',
  // What it is given at session start is lost on resume and in a compaction.
  traits: {
    instructionFiles: [['.github/copilot-instructions.md'], ['AGENTS.md']],
    briefing: 'first-prompt',
  },
};

/** VS Code reads the same folder of hooks. The CLI marks its own, even in that editor's terminal. */
export function isVsCode({ transcript_path }: JsonObject): boolean {
  const { COPILOT_CLI, VSCODE_PID, HIVE_MIND_REHEARSAL } = process.env;
  return (
    /copilot-chat/i.test(asString(transcript_path) ?? '') ||
    Boolean(VSCODE_PID && !COPILOT_CLI && !HIVE_MIND_REHEARSAL)
  );
}

export const dialect: Dialect = {
  ...COPILOT,
  details: (payload) => (isVsCode(payload) ? { source: 'vscode', traits: {} } : {}),
  hasContextOnTop: true,
};
