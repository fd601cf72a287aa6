import type { HostIdentity } from '@hive-mind/shim-core/internal';

export const OPENCODE: HostIdentity = {
  source: 'opencode',
  traits: {
    instructionFiles: [['AGENTS.md', 'CLAUDE.md']],
    briefing: 'first-prompt',
    resumesSilently: true,
  },
};
