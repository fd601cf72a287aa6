import type { HostProfile } from '@hive-mind/engine';
import { PI } from './entries.js';
import { history } from './history.js';

export const profile: HostProfile = {
  id: PI.source,
  name: 'pi',
  colour: 'slate',
  skillsFolder: '.pi/skills',
  launch: { program: 'pi', withPrompt: [], resume: ['--session'] },
  screen: { asking: /enter (?:select|submit)/i, working: /^─+ \S Working/m, ready: /^─+\n‸\n─/m },
  traits: PI.traits,
  history,
};
