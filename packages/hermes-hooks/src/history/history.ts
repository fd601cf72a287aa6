import { basename } from 'node:path';
import {
  type HistorySource,
  newTurn,
  type ReadOptions,
  type TurnDraft,
  turnEvents,
} from '@hive-mind/harvest';
import { DAY_MS, resolveDataDir } from '@hive-mind/shim-core/internal';
import { isOwnersTurn } from '../access.js';
import { hermesDatabase, hermesHomes } from '../homes.js';
import { hermesActivity, hermesPrompt, isBackgroundReview } from '../messages.js';
import { HERMES } from '../traits.js';
import { HermesDatabase, type HermesSession } from './database.js';

const BUSY_MS = 2000;
/** Hermes files these under the user's role, in the middle of a turn. */
const NUDGE = /^\[(?:System[: ]|Your active task list)/;

/** A session's turns, or none if it is not the user's own. Only the last can be unfinished. */
export function hermesTurns(db: HermesDatabase, session: HermesSession, dataDir: string): TurnDraft[] {
  const { id, source, user_id, chat_type, cwd } = session;
  const speaker = { platform: source, sender: user_id ?? '', chatType: () => chat_type ?? undefined };
  if (!isOwnersTurn(speaker, dataDir)) return [];

  const turns: TurnDraft[] = [];
  for (const { role, text, calls, at } of db.messages(session)) {
    const timestamp = new Date(at).toISOString();
    const turn = turns.at(-1);
    if (role === 'user' && !NUDGE.test(text)) {
      if (turn) turn.finished = true;
      const opened = newTurn({ ...HERMES, sessionId: id, cwd: cwd ?? '' });
      const prompts = [{ text: hermesPrompt(text), timestamp }];
      turns.push({ ...opened, prompts, finished: Date.now() - at > DAY_MS });
    } else if (role === 'assistant' && turn) {
      const { files, commands } = hermesActivity(calls);
      turn.files.push(...files);
      turn.commands.push(...commands);
      const branch = session.git_branch ?? undefined;
      turn.reply = calls.length === 0 && text ? { text, timestamp, branch } : undefined;
      turn.finished = Boolean(turn.reply) || Date.now() - at > DAY_MS;
    }
  }
  return turns.filter(({ prompts }) => !isBackgroundReview(prompts[0]?.text ?? ''));
}

/** The messages of those turns that are finished. */
export function hermesEvents(turns: TurnDraft[], onUnfinished?: ReadOptions['onUnfinished']) {
  const options = { isIdle: false, modifiedAt: new Date().toISOString(), seen: new Set<string>() };
  return [...turnEvents(turns, { ...options, onUnfinished })];
}

const isDatabase = (path: string) => basename(path) === 'state.db';

export const hermesHistory: HistorySource = {
  name: 'hermes',
  roots: (env) => hermesHomes(env).map(hermesDatabase),
  isTranscript: isDatabase,
  isDatabase,
  recognises: () => false,
  *read(path, { onUnfinished }) {
    const db = new HermesDatabase(path, BUSY_MS);
    try {
      for (const session of db.sessions())
        yield* hermesEvents(hermesTurns(db, session, resolveDataDir()), onUnfinished);
    } finally {
      db.close();
    }
  },
};
