import type { HostIdentity } from '@hive-mind/shim-core/internal';

export const OPENCODE: HostIdentity = {
  source: 'opencode',
  traits: { briefing: 'first-prompt', resumesSilently: true },
};
