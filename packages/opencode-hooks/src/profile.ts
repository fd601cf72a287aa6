import type { HostProfile } from '@hive-mind/engine';
import { opencodeHistory } from './history.js';
import { OPENCODE } from './traits.js';

export const profile: HostProfile = {
  id: OPENCODE.source,
  name: 'OpenCode',
  colour: 'olive',
  skillsFolder: '.opencode/skills',
  launch: { program: 'opencode', withPrompt: ['--prompt'], resume: ['--session'] },
  traits: OPENCODE.traits,
  history: opencodeHistory,
};
