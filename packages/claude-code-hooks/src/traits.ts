import type { HostIdentity } from '@hive-mind/shim-core/internal';

export const CLAUDE_CODE: HostIdentity = {
  source: 'claude-code',
  traits: {
    instructionFiles: [['CLAUDE.md', '.claude/CLAUDE.md', 'AGENTS.md'], ['CLAUDE.local.md']],
    turnIdsUniqueAlone: true,
    oneSessionPerProcess: true,
    sessionVariable: 'CLAUDE_CODE_SESSION_ID',
    wakeVariable: 'CLAUDE_CODE_MESSAGING_SOCKET',
  },
};
