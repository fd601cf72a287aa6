import type { HostIdentity } from '@hive-mind/shim-core/internal';

export const WHEN_WORKING = '\\ds • esc to interrupt\\)';

export const CODEX: HostIdentity = {
  source: 'codex',
  traits: {
    instructionFiles: [['AGENTS.override.md', 'AGENTS.md']],
    sessionVariable: 'CODEX_THREAD_ID',
    wakeVariable: 'CODEX_HOME',
    sharedServer: { argument: 'app-server', whenWorking: WHEN_WORKING },
  },
};
