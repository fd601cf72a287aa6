import type { HostIdentity } from '@hive-mind/shim-core/internal';

export const CODEX: HostIdentity = {
  source: 'codex',
  traits: {
    instructionFiles: [['AGENTS.override.md', 'AGENTS.md']],
    sessionVariable: 'CODEX_THREAD_ID',
  },
};
