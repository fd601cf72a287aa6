import { createRequire } from 'node:module';
import { installedHosts, type Upkeep } from '@hive-mind/core';

const installer = (): typeof import('./entries/installs.js') => createRequire(__filename)('./installs.cjs');

export const hostInstalls: Upkeep = {
  checkHosts: (health) => installer().check(health),
  armHosts(dataDir, options) {
    if (installedHosts(dataDir).length === 0)
      return [
        'No host has our hooks, so it stops nothing until you run `hive-mind install`. A plugin from a marketplace cannot stop an action.',
      ];
    return installer().arm(dataDir, options);
  },
};
