import type { HostProfile } from '@hive-mind/engine';
import { cursorHistory } from './history.js';
import { CURSOR } from './traits.js';

export const profile: HostProfile = {
  id: CURSOR.source,
  name: 'Cursor',
  colour: 'violet',
  skillsFolder: '.cursor/skills',
  traits: CURSOR.traits,
  history: cursorHistory,
};
