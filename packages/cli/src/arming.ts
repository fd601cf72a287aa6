import { createRequire } from 'node:module';
import { installedHosts, type Upkeep } from '@hive-mind/core';

export const hostArming: Upkeep = {
  armHosts(dataDir, options) {
    if (installedHosts(dataDir).length === 0)
      return [
        'No host has our hooks, so it stops nothing until you run `hive-mind install`. A plugin from a marketplace cannot stop an action.',
      ];
    const { arm }: typeof import('./entries/arm-hosts.js') = createRequire(__filename)('./arm-hosts.cjs');
    return arm(dataDir, options);
  },
};
