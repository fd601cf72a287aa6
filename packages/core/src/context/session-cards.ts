// A session in a few quotations: what it was for, how it ended, what was left open, and its commits.

import {
  type Audience,
  clip,
  isQuestion,
  type MemoryRecord,
  type Span,
  sentences,
} from '@hive-mind/shim-core/internal';
import { tellingTerms } from '../facts/claims.js';
import { leansBack } from '../facts/derive.js';
import { learnedKey, learnedLabels } from '../facts/learned.js';
import { standInsOf } from '../facts/stand-ins.js';
import { verdictsIn } from '../facts/verdicts.js';
import type { View } from '../memory.js';
import type { Period } from '../search/dates.js';
import { tokenize } from '../search/tokenizer.js';
import { specificity, WORKADAY_SPECIFICITY } from '../search/vocabulary.js';
import { byTime, recordsNumbered } from '../store/frames.js';
import { RECALLABLE } from '../store/readable.js';
import { DOCUMENT_HOST } from '../store/sessions.js';
import type { Store } from '../store/store.js';
import { LEFT_OPEN, type Quote } from './compose.js';

export interface SessionRef {
  store: Store;
  no: number;
  /** Of its last message. */
  at: number;
  branch: string | null;
}

/** Some words of a frame. They run on for as long as there is room, unless `end` stops them. */
export interface Excerpt {
  record: MemoryRecord;
  start: number;
  end?: number;
}

export interface Card {
  branch?: string;
  title?: MemoryRecord;
  /** A model's, of all that the session has said. */
  summary?: MemoryRecord;
  aim?: Excerpt;
  outcome?: Excerpt;
  open?: Excerpt;
  /** Newest first. */
  commits: MemoryRecord[];
}

const RECENT_SESSIONS = 40;
const MAX_COMMITS = 2;
/** "Committed." and "You're welcome!" end many a session, and are not its outcome. */
const OUTCOME_CHARS = 120;
const CARRIES_ON = /\b(?:continue|resume|carry on) (?:from )?where\b/i;
/** A card lists the commits, so the answer to this adds nothing. */
const ASKS_TO_COMMIT = /^\W*(?:\w+,? ){0,2}commit\b/i;
/** On one line, these cannot be read. */
const TABLE_OR_CODE = /\n\s*(?:#+ .*\s*)?(?:\||```)/;

const latest = (column: string, condition: string) =>
  `(SELECT ${column} FROM frames f WHERE session = s.no AND ${condition} ORDER BY created_at DESC, no DESC LIMIT 1)`;

const SESSIONS = `
  SELECT s.no, f.created_at AS at, (SELECT branch FROM (
    SELECT branch FROM frames WHERE session = s.no ORDER BY created_at DESC LIMIT 12) WHERE branch IS NOT NULL) AS branch
  FROM (SELECT * FROM sessions s WHERE project = ?1 AND id <> '' AND host <> '${DOCUMENT_HOST}' AND last_at >= ?2
    AND EXISTS (SELECT 1 FROM frames WHERE session = s.no AND created_at >= ?2 AND created_at < ?3 AND scripted = ?4)
    ORDER BY last_at DESC LIMIT ${RECENT_SESSIONS}) s
  JOIN frames f ON f.no = ${latest('no', `created_at < ?3 AND ${RECALLABLE}`)}
  WHERE NOT (s.host = ?5 AND s.id = ?6 AND f.created_at >= ?7)`;

export const ALL_TIME: Period = { start: 0, end: Number.MAX_SAFE_INTEGER };

/** Newest first, without the audience's own. */
export function recentSessions(
  views: View[],
  audience: Audience,
  scripted: number,
  { start, end } = ALL_TIME,
): SessionRef[] {
  const { host, sessionId, ownTurnsSince } = audience;
  return views
    .flatMap(({ store, projects }) =>
      projects.flatMap((project) =>
        store
          .all<Omit<SessionRef, 'store'>>(
            SESSIONS,
            project,
            start,
            end,
            scripted,
            host,
            sessionId,
            ownTurnsSince,
          )
          .map((row) => ({ store, ...row })),
      ),
    )
    .sort((a, b) => b.at - a.at);
}

const some = (kinds: string, order: string, limit: number) => `SELECT no FROM (SELECT no FROM frames f
  WHERE session = ?1 AND created_at >= ?2 AND created_at < ?3 AND +kind IN (${kinds}) AND ${RECALLABLE} ORDER BY created_at ${order}, no ${order} LIMIT ${limit})`;

const CARD_FRAMES = [
  some("'prompt', 'plan'", 'ASC', 4),
  some("'prompt', 'reply', 'recap'", 'DESC', 8),
  some("'title'", 'DESC', 1),
  some("'commit'", 'DESC', MAX_COMMITS),
  `SELECT max(no) FROM frames f WHERE session = ?1 AND created_at >= ?2 AND created_at < ?3 AND +kind = 'fact'
    AND labels ->> 'learned' = 'summary' HAVING count(*) > 0`,
].join(' UNION ');

/** Not "/commit", "OK" or "I like Option C". */
export function namesATopic({ content }: Pick<MemoryRecord, 'content'>): boolean {
  const opening = content.slice(0, 200).replace(/^\/\S+/, '');
  return (
    tokenize(opening).some((term) => term.length > 1 && specificity(term) > WORKADAY_SPECIFICITY) &&
    !(content.length < 60 && (leansBack(content) || CARRIES_ON.test(content)))
  );
}

/** A recap says what comes next. A reply may end by asking, or by naming what remains. */
function openEnd(record: MemoryRecord): Excerpt | undefined {
  const tail = sentences(record.content).slice(-3).reverse();
  const words = ({ start, end }: Span) => record.content.slice(start, end);
  const found =
    tail.find((span) =>
      /^\W*(?:next(?: steps?| action)?|still to do|remaining|left to do|todo)\W*(?::| is) \W*\w/i.test(
        words(span),
      ),
    ) ?? tail.slice(0, 1).find((span) => isQuestion(words(span)) && tellingTerms(words(span)).length >= 3);
  return found && { record, ...found };
}

function outcomeOf(records: MemoryRecord[]): MemoryRecord | undefined {
  const promptOf = ({ turn }: MemoryRecord) => records.find(({ id }) => id === turn);
  const replies = records
    .filter(({ kind, importance }) => kind === 'recap' || (kind === 'reply' && importance !== 'normal'))
    .reverse();
  const isWork = (reply: MemoryRecord) =>
    reply.kind === 'recap' ||
    (!ASKS_TO_COMMIT.test(promptOf(reply)?.content ?? '') &&
      (reply.files || (reply.content.length >= OUTCOME_CHARS && namesATopic(promptOf(reply) ?? reply))));
  return replies.find(isWork) ?? replies[0];
}

/** One that ends before the session does may no longer be true. */
function isFairSummary(views: View[], record: MemoryRecord, last: MemoryRecord | undefined): boolean {
  const { until } = learnedLabels(record);
  if (!until || (last && last.kind !== 'recap' && last.created_at > until)) return false;
  return verdictsIn(views).get(learnedKey(record))?.labels?.status !== 'dismissed';
}

export function cardOf(views: View[], { store, no, branch }: SessionRef, { start, end } = ALL_TIME): Card {
  const all = recordsNumbered(store, store.numbers(CARD_FRAMES, no, start, end)).sort(byTime);
  const replaced = standInsOf(views, all);
  const current = all.filter((record) => !replaced.has(record));
  const records = current.filter(({ kind }) => kind !== 'fact');
  const aim = records.find(
    (record) => (record.kind === 'prompt' || record.kind === 'plan') && namesATopic(record),
  );
  const outcome = outcomeOf(records);
  const last = records.findLast(({ kind }) => kind !== 'title' && kind !== 'commit');
  const isUnanswered = last?.kind === 'prompt' && last !== aim && namesATopic(last);
  const open = isUnanswered
    ? { record: last, start: 0 }
    : last?.role === 'assistant'
      ? openEnd(last)
      : undefined;
  const proseEnd = (reply: MemoryRecord) => {
    const prose = reply.content.slice(0, (open?.record === reply && open.start) || undefined);
    return (prose.split(TABLE_OR_CODE)[0] ?? '').trimEnd().length;
  };
  return {
    branch: branch ?? undefined,
    title: records.find(({ kind }) => kind === 'title'),
    summary: current.find((record) => isFairSummary(views, record, last)),
    aim: aim && { record: aim, start: 0 },
    outcome: outcome && {
      record: outcome,
      start: 0,
      end: proseEnd(outcome),
    },
    open: open?.start === 0 && open.record === outcome ? undefined : open,
    commits: records.filter(({ kind }) => kind === 'commit').reverse(),
  };
}

/** A card's lines. The first says that a session begins there. */
export function quoteCard(
  { branch, title, summary, aim, outcome, open, commits }: Card,
  heading?: string,
  share = 1,
): Quote[] {
  if (!aim && !outcome && !summary) return [];
  const whole = (record: MemoryRecord): Excerpt => ({ record, start: 0 });
  const parts: [Excerpt | undefined, share: number, remark?: string][] = [
    [title && whole(title), 0.3],
    [summary && whole(summary), 1.5],
    [summary ? undefined : aim, 0.5],
    [summary ? undefined : outcome, 0.9],
    [open, 0.5, LEFT_OPEN],
    ...commits.map((commit): [Excerpt, number] => [whole(commit), 0.3]),
  ];
  const quotes = parts.flatMap(([excerpt, own, remark]) =>
    excerpt
      ? {
          record: excerpt.record,
          locate: () => excerpt.start,
          end: excerpt.end,
          share: own * share,
          heading,
          remark,
        }
      : [],
  );
  return quotes.map((quote, at) =>
    at === 0 ? { ...quote, remark: branch ? `session on ${clip(branch, 60)}` : 'session' } : quote,
  );
}
