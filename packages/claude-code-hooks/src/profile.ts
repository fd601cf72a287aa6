import type { HostProfile } from '@hive-mind/engine';
import { claudeCodeHistory } from './history.js';
import { claudeMemoryFiles } from './memory-files.js';
import { oneShot } from './one-shot.js';
import { PROMPT_TOOL } from './payloads.js';
import { borrowerOf } from './sender.js';
import { terminal } from './terminal.js';
import { CLAUDE_CODE } from './traits.js';

export const profile: HostProfile = {
  id: CLAUDE_CODE.source,
  name: 'Claude Code',
  colour: 'orange',
  ...terminal,
  traits: CLAUDE_CODE.traits,
  history: { ...claudeCodeHistory, memoryFiles: claudeMemoryFiles },
  borrowerOf,
  promptTool: PROMPT_TOOL,
  oneShot,
  skillsFolder: '.claude/skills',
};
