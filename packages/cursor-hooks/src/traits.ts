import type { HostIdentity } from '@hive-mind/shim-core/internal';

export const CURSOR: HostIdentity = {
  source: 'cursor',
  traits: {
    instructionFiles: [['AGENTS.md']],
    briefing: 'both',
    historyLacksTurnIds: true,
    rulesFile: { path: '.cursor/rules/hive-mind.mdc', header: '---\nalwaysApply: true\n---\n' },
  },
};
