import type { HostIdentity } from '@hive-mind/shim-core/internal';

export const CLAUDE_CODE: HostIdentity = {
  source: 'claude-code',
  traits: { turnIdsUniqueAlone: true, oneSessionPerProcess: true, sessionVariable: 'CLAUDE_CODE_SESSION_ID' },
};
