import type { HostIdentity } from '@hive-mind/shim-core/internal';

export const CODEX: HostIdentity = {
  source: 'codex',
  traits: { sessionVariable: 'CODEX_THREAD_ID' },
};
