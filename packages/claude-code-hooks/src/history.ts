import { join } from 'node:path';
import { type HistorySource, readJsonLines, turnEvents } from '@hive-mind/harvest';
import { type Env, expandHome } from '@hive-mind/shim-core/internal';
import { foldTurns } from './turns.js';

export const claudeConfigDir = (env: Env): string => expandHome(env.CLAUDE_CONFIG_DIR || '~/.claude', env);

export const claudeCodeHistory: HistorySource = {
  name: 'claude-code',
  roots: (env) => [join(claudeConfigDir(env), 'projects')],
  isTranscript: (path) => path.endsWith('.jsonl') && !/[\\/]subagents[\\/]/.test(path),
  // A transcript can open with any number of summaries and file snapshots, which name no session.
  recognises: ({ type, sessionId, leafUuid }) =>
    typeof type === 'string' &&
    (typeof (sessionId ?? leafUuid) === 'string' || type === 'file-history-snapshot'),
  read: (path, options) => turnEvents(foldTurns(readJsonLines(path, options), options.seen), options),
};
