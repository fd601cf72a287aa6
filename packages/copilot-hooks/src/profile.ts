import type { HostProfile } from '@hive-mind/engine';
import { COPILOT } from './dialect.js';
import { history } from './history.js';

export const profile: HostProfile = {
  id: COPILOT.source,
  name: 'GitHub Copilot CLI',
  colour: 'green',
  skillsFolder: '.github/skills',
  launch: { program: 'copilot', withPrompt: ['--interactive'], resume: ['--resume'], resumeToo: ['-r'] },
  screen: { asking: /esc to cancel.*\n‸?╰─+╯\s*‸?$/i, working: /─\n \S .*\besc\b.*$/, ready: /─\n‸❯\n─/ },
  traits: COPILOT.traits,
  history,
};
