import type { HostProfile } from '@hive-mind/engine';
import { opencodeHistory } from './history.js';
import { OPENCODE } from './traits.js';

export const profile: HostProfile = {
  id: OPENCODE.source,
  name: 'OpenCode',
  colour: 'olive',
  skillsFolder: '.opencode/skills',
  traits: OPENCODE.traits,
  history: opencodeHistory,
};
