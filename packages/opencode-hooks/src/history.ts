import { basename, join, resolve } from 'node:path';
import { openDatabase } from '@hive-mind/core';
import { type HistorySource, type ReadOptions, turnEvents } from '@hive-mind/harvest';
import { DAY_MS, type Env, homeDir, parseObject } from '@hive-mind/shim-core/internal';
import { opencodeTurns } from './messages.js';
import { OPENCODE } from './traits.js';

const BUSY_MS = 2000;

/** The same file holds credentials. It is opened read-only, and only these three tables are read. */
function* readEvents(path: string, options: ReadOptions) {
  const db = openDatabase(path, { readOnly: true, timeout: BUSY_MS });
  try {
    const messagesOf = db.prepare(
      'SELECT id, data FROM message WHERE session_id = ? ORDER BY time_created, id',
    );
    const partsOf = db.prepare('SELECT data FROM part WHERE message_id = ? ORDER BY id');
    // A session with a parent is a subagent's.
    for (const session of db
      .prepare('SELECT * FROM session WHERE parent_id IS NULL ORDER BY time_created')
      .all()) {
      const messages = messagesOf.all(session.id).map(({ id, data }) => ({
        info: { ...parseObject(data), id },
        parts: partsOf.all(id).map((part) => parseObject(part.data)),
      }));
      const turns = opencodeTurns(messages, {
        ...OPENCODE,
        sessionId: session.id,
        cwd: session.directory ?? '',
        hostVersion: session.version,
      });
      yield* turnEvents(turns, { ...options, isIdle: Date.now() - session.time_updated >= DAY_MS });
    }
  } finally {
    db.close();
  }
}

const isDatabase = (path: string) => /^opencode.*\.db$/.test(basename(path));

function databasePath(env: Env): string {
  return resolve(
    env.XDG_DATA_HOME || join(homeDir(env), '.local', 'share'),
    'opencode',
    env.OPENCODE_DB || 'opencode.db',
  );
}

export const opencodeHistory: HistorySource = {
  name: 'opencode',
  roots: (env) => [databasePath(env)],
  isTranscript: (path) => path.endsWith('.db'),
  isDatabase,
  recognises: () => false,
  read: readEvents,
};
