import type { HostProfile } from '@hive-mind/engine';
import { codexHistory } from './history.js';
import { codexMemoryFiles } from './memory-files.js';
import { oneShot } from './one-shot.js';
import { terminal } from './terminal.js';
import { CODEX } from './traits.js';

export const profile: HostProfile = {
  id: CODEX.source,
  name: 'Codex',
  colour: 'teal',
  ...terminal,
  traits: CODEX.traits,
  history: { ...codexHistory, memoryFiles: codexMemoryFiles },
  oneShot,
  skillsFolder: '.agents/skills',
};
