import type { HostIdentity } from '@hive-mind/shim-core/internal';

export const OPENCLAW: HostIdentity = {
  source: 'openclaw',
  traits: {
    briefing: 'first-prompt',
    historyLacksTurnIds: true,
    dropsInjections: true,
    isGateway: true,
    resumesSilently: true,
  },
};
