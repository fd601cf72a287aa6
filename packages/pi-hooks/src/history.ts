import { join } from 'node:path';
import {
  type HistorySource,
  type ReadOptions,
  readJsonLines,
  type TurnDraft,
  turnEvents,
  turnsOfDialogue,
} from '@hive-mind/harvest';
import { asString, type Env, expandHome, homeDir, type JsonObject } from '@hive-mind/shim-core/internal';
import { entryReader, PI } from './entries.js';

export const piDir = (env: Env): string =>
  env.PI_CODING_AGENT_DIR ? expandHome(env.PI_CODING_AGENT_DIR) : join(homeDir(env), '.pi', 'agent');

const isHeader = ({ type, cwd, id }: JsonObject) =>
  type === 'session' && typeof cwd === 'string' && typeof id === 'string';

function readTurns(path: string, options: ReadOptions): TurnDraft[] {
  let header: JsonObject = {};
  const read = entryReader();
  const entries = Array.from(readJsonLines(path, options), (record) => {
    if (isHeader(record)) header = record;
    // A fork begins with copies of its parent's entries.
    return header.parentSession && String(record.timestamp) < String(header.timestamp)
      ? undefined
      : read(record);
  });
  const [sessionId, cwd = ''] = [asString(header.id), asString(header.cwd)];
  return sessionId ? turnsOfDialogue(entries, { ...PI, sessionId, cwd }) : [];
}

export const history: HistorySource = {
  name: PI.source,
  roots: (env) => [join(piDir(env), 'sessions')],
  isTranscript: (path) => path.endsWith('.jsonl'),
  // Gateways that are built on pi write the same format, with other people's words in it.
  recognises: () => false,
  read: (path, options) => turnEvents(readTurns(path, options), options),
};
