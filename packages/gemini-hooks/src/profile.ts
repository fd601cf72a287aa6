import type { HostProfile } from '@hive-mind/engine';
import { geminiHistory } from './history.js';
import { GEMINI } from './traits.js';

export const profile: HostProfile = {
  id: GEMINI.source,
  name: 'Gemini CLI',
  colour: 'blue',
  skillsFolder: '.gemini/skills',
  launch: {
    program: 'gemini',
    withPrompt: ['--prompt-interactive'],
    resume: ['--resume'],
    resumeToo: ['-r'],
  },
  screen: {
    asking: /│ +[●\s] +\d\. .*(?:\n│.*)*\n╰─+╯(?:\n.*){0,4}$/,
    working: /\(esc to cancel, \d/,
    ready: /\n‸?[│ ]*[>*] +Type your message or @path.*(?:\n.*){0,5}$/,
  },
  traits: GEMINI.traits,
  history: geminiHistory,
  // It fills in a missing `structuredContent` from the text, and then refuses it for being an array.
  strictClient: 'gemini-cli',
};
