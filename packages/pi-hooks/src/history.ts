import { join } from 'node:path';
import { type HistorySource, readDialogue } from '@hive-mind/harvest';
import { type Env, expandHome, homeDir, type JsonObject } from '@hive-mind/shim-core/internal';
import { entryReader, PI } from './entries.js';

export const piDir = (env: Env): string =>
  env.PI_CODING_AGENT_DIR ? expandHome(env.PI_CODING_AGENT_DIR) : join(homeDir(env), '.pi', 'agent');

const sessionIn = ({ type, cwd, id }: JsonObject) =>
  type === 'session' && typeof cwd === 'string' && typeof id === 'string'
    ? { ...PI, sessionId: id, cwd }
    : undefined;

const copiesBefore = ({ parentSession, timestamp }: JsonObject) => parentSession && timestamp;

export const history: HistorySource = {
  name: PI.source,
  roots: (env) => [join(piDir(env), 'sessions')],
  isTranscript: (path) => path.endsWith('.jsonl'),
  // Gateways that are built on pi write the same format, with other people's words in it.
  recognises: () => false,
  read: (path, options) => readDialogue(path, options, { sessionIn, copiesBefore, entryOf: entryReader() }),
};
