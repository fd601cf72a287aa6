import type { HostProfile } from '@hive-mind/engine';
import { opencodeHistory } from './history.js';
import { OPENCODE } from './traits.js';

export const profile: HostProfile = {
  id: OPENCODE.source,
  name: 'OpenCode',
  colour: 'olive',
  skillsFolder: '.opencode/skills',
  launch: {
    program: 'opencode',
    withPrompt: ['--prompt'],
    resume: ['--session'],
    resumeToo: ['-s'],
    forking: ['--fork'],
  },
  // A wide terminal has a side bar to the right of each line. In shell mode, a line would be run.
  screen: {
    asking: /┃.*enter (?:confirm|submit)/,
    working: / esc (?:again to )?interrupt/,
    ready:
      /^(?! *┃).*\n *┃(?: {30}.*)?\n‸ *┃(?: {2}Ask anything.*| {30}.*)?\n *┃(?: {30}.*)?\n *┃ {2}(?!Shell).*\n *╹/m,
  },
  traits: OPENCODE.traits,
  history: opencodeHistory,
};
