import type { HostProfile } from '@hive-mind/engine';
import { dialect } from './dialect.js';
import { history } from './history.js';

export const profile: HostProfile = {
  id: dialect.source,
  name: 'Qwen Code',
  colour: 'magenta',
  skillsFolder: '.qwen/skills',
  launch: {
    program: 'qwen',
    withPrompt: ['--prompt-interactive'],
    resume: ['--resume'],
    resumeToo: ['-r'],
    forking: ['--fork-session'],
  },
  screen: {
    asking: /Waiting for user confirmation.*\s*‸?$/,
    working: /esc to cancel\)/,
    ready: /─\n‸?[>*] +Type your message or @path.*\n─+(?:\n.*){0,4}$/,
  },
  traits: dialect.traits,
  history,
};
