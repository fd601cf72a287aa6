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

/** A fork begins with copies of its parent's entries. */
const isCopy = ({ timestamp }: JsonObject, header: JsonObject) =>
  Boolean(header.parentSession) && String(timestamp) < String(header.timestamp);

export const history: HistorySource = {
  name: PI.source,
  roots: (env) => [join(piDir(env), 'sessions')],
  isTranscript: (path) => path.endsWith('.jsonl'),
  // Gateways that are built on pi write the same format, with other people's words in it.
  recognises: () => false,
  read: (path, options) => {
    const read = entryReader();
    return readDialogue(path, options, {
      sessionIn,
      entryOf: (record, header) => (isCopy(record, header) ? undefined : read(record)),
    });
  },
};
