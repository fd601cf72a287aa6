import { sep } from 'node:path';
import {
  barredFactId,
  Facts,
  groundsOf,
  Intake,
  type LearnedLabels,
  learnedKey,
  type Memory,
  restoreRecord,
  UserError,
  verdictsIn,
} from '@hive-mind/core';
import {
  asRecord,
  type MemoryRecord,
  PrivateWords,
  recentPrivateHashes,
  shortHash,
} from '@hive-mind/shim-core/internal';
import { projectOf } from '../jobs/job.js';
import { factsSoFar } from '../jobs/known-facts.js';
import { finish, type LentJob, lentJob, notOut, storeLending } from '../jobs/leases.js';
import { MAX_FACTS } from '../jobs/prompt.js';
import { readerFor } from '../jobs/sessions.js';
import { type Checked, factChecker, Rejected, type Rejection } from './check.js';
import { type Related, relate } from './relate.js';

export const MAX_ANSWER_BYTES = 2 ** 20;
const TYPED_RULES = 1000;
/** So many ids fit in a label. */
const MAX_BORROWED = 19;

export interface Submitted {
  accepted: number;
  rejected: number;
  /** The frames that were stored. */
  ids: string[];
  /** `fact` counts from 1. */
  rejections: { fact: number; reason: Rejection; why: string }[];
}

export function parseAnswer(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new UserError('The answer is not valid JSON.');
  }
}

/** The same on every machine. A fact that is learned again after it was removed takes a new one. */
const unusedId = (intake: Intake, id: string): string =>
  intake.tombstone(id) ? unusedId(intake, shortHash(id)) : id;

/** It takes its source's time, session and folder, so that whatever closes or expires the one does so to the other. */
function recordOf(
  intake: Intake,
  { frames, reader }: LentJob,
  { quotation }: Checked,
  { content, labels, borrowed }: Related,
): MemoryRecord {
  const { id, turn, host, session_id, project, project_root, created_at } = quotation.record;
  const sources = [...new Set(borrowed.map((record) => record.id))].slice(0, MAX_BORROWED).join(' ');
  // Words from a folder further down must close with that folder.
  const cwd = borrowed.reduce(
    (deepest, { cwd: other }) => (other?.startsWith(`${deepest}${sep}`) ? other : deepest),
    quotation.record.cwd,
  );
  const all: LearnedLabels = {
    ...labels,
    sources,
    quote: quotation.words,
    until: frames.at(-1)?.created_at ?? created_at,
    by: reader,
  };
  return {
    ...{ turn, host, session_id, project, project_root, cwd, created_at },
    id: unusedId(intake, shortHash('fact', id, learnedKey({ content }))),
    parent: id,
    kind: 'fact',
    role: 'note',
    origin: 'learn',
    author: 'model',
    importance: 'important',
    content,
    summary: '',
    labels: Object.fromEntries(Object.entries(all).filter(([, value]) => value)),
  };
}

function storeFacts(memory: Memory, job: LentJob, facts: unknown[]): Submitted {
  const project = projectOf(job.frames[0] as MemoryRecord);
  const views = memory.viewsOf(project);
  const known = factsSoFar(views);
  const typed = new Facts(views).latest(['rule', 'suggestion', 'request'], TYPED_RULES);
  const summaries = new Facts(views)
    .learned(['summary'], TYPED_RULES)
    .filter(({ record }) => record.session_id === job.frames[0]?.session_id);
  const check = factChecker({
    frames: job.frames,
    known: [...summaries, ...known],
    hidden: new PrivateWords(recentPrivateHashes(memory.dataDir, project)),
  });
  const intake = new Intake(memory, job.store.path);
  const ids = new Set<string>();

  const dismissed = [...verdictsIn(views).values()].flatMap(
    ({ labels }) => (labels?.status === 'dismissed' && labels.grounds) || [],
  );

  function keep(fact: Checked): void {
    const related = relate(fact, known, typed);
    if (!related) return;
    const record = recordOf(intake, job, fact, related);
    if (
      intake.tombstone(barredFactId(fact.quotation.record.id, learnedKey(record))) ||
      dismissed.includes(groundsOf(record))
    )
      throw new Rejected('forgotten');
    ids.add(restoreRecord(intake, record, 'learn').id);
  }

  const rejections = facts.flatMap((given, at) => {
    try {
      if (at >= MAX_FACTS) throw new Rejected('too many');
      keep(check(given));
      return [];
    } catch (error) {
      if (!(error instanceof Rejected)) throw error;
      return { fact: at + 1, reason: error.reason, why: error.message };
    }
  });
  return {
    accepted: facts.length - rejections.length,
    rejected: rejections.length,
    ids: [...ids],
    rejections: rejections.slice(0, 2 * MAX_FACTS),
  };
}

/** Checks an answer and stores what passes, all in one transaction. A job whose answer is no list of facts stays out. */
export function submit(
  memory: Memory,
  id: string,
  answer: unknown,
  mayAnswer?: (job: LentJob) => boolean,
): Submitted {
  const { facts } = asRecord(answer);
  if (!Array.isArray(facts))
    throw new UserError('The answer must be a JSON object with a list named "facts".');
  const store = storeLending(memory, id);
  if (!store) throw notOut(id);
  return store.transaction(() => {
    const job = lentJob(memory, store, id);
    if (mayAnswer?.(job) === false) throw notOut(id);
    const submitted = memory.as(readerFor(job.reader), () => storeFacts(memory, job, facts));
    finish(job);
    return submitted;
  });
}
