import { rmSync } from 'node:fs';
import type { HostProfile } from '@hive-mind/engine';
import { dataPath } from '@hive-mind/shim-core/internal';
import { SENDERS } from './access.js';
import { hermesHistory } from './history/history.js';
import { keptFile } from './kept-file.js';
import { HERMES } from './traits.js';

export const profile: HostProfile = {
  id: HERMES.source,
  name: 'Hermes Agent',
  colour: 'gold',
  launch: { program: 'hermes', resume: ['--resume'], resumeToo: ['-r'] },
  screen: { asking: /^‸[⚠?] ❯/m, working: /^‸⚕ ❯/m, ready: /─\n‸❯\n─/ },
  traits: HERMES.traits,
  history: hermesHistory,
  hasGuests: true,
  keptFile,
  upkeep: {
    settings: { hermes_senders: SENDERS },
    purge: (dataDir) =>
      rmSync(dataPath(dataDir, 'sessions', HERMES.source), { recursive: true, force: true }),
  },
};
