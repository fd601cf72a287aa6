import type { HostIdentity } from '@hive-mind/shim-core/internal';

export const HERMES: HostIdentity = {
  source: 'hermes',
  traits: { briefing: 'first-prompt', historyLacksTurnIds: true, resumesSilently: true },
};
