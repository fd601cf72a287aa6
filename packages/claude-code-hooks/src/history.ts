import { join } from 'node:path';
import { type HistorySource, readJsonLines, turnEvents } from '@hive-mind/harvest';
import { type Env, expandHome } from '@hive-mind/shim-core/internal';
import { foldTurns } from './turns.js';

export const claudeConfigDir = (env: Env): string => expandHome(env.CLAUDE_CONFIG_DIR || '~/.claude', env);

export const claudeCodeHistory: HistorySource = {
  name: 'claude-code',
  roots: (env) => [join(claudeConfigDir(env), 'projects')],
  isTranscript: (path) => path.endsWith('.jsonl') && !/[\\/]subagents[\\/]/.test(path),
  recognises: (record) => typeof record.sessionId === 'string' && typeof record.type === 'string',
  read: (path, options) => turnEvents(foldTurns(readJsonLines(path, options), options.seen), options),
};
