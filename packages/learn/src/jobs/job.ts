// A job is as much of one session as a model can be shown at once.
import { learnedLabels, type Memory, selectRecords } from '@hive-mind/core';
import { localDay, type MemoryRecord, type Project, shortHash } from '@hive-mind/shim-core/internal';
import { learnSetting } from '../settings.js';
import { tokensIn } from '../tokens.js';
import { factsSoFar, knownLines } from './known-facts.js';
import { promptOf, SCHEMA } from './prompt.js';
import {
  type NumberedRecord,
  type PendingSession,
  readerFor,
  type Scope,
  unlearnedFrames,
} from './sessions.js';
import { transcriptOf } from './transcript.js';

/** Of the room that the instructions leave, the known facts may have this much. */
const SHARE_FOR_KNOWN = 0.3;
/** About what an answer takes, for an estimate or a budget. */
export const ANSWER_TOKENS = 800;

export interface Job {
  id: string;
  session: PendingSession;
  project: Project;
  frames: NumberedRecord[];
}

const fixedTokens = () => tokensIn(promptOf({ known: [], day: '', transcript: '' }) + JSON.stringify(SCHEMA));
const roomIn = ({ dataDir }: Memory) => learnSetting(dataDir, 'learn_job_tokens') - fixedTokens();

/** It changes with any word of the frames, so an answer is only ever checked against what its model saw. */
export const jobId = (frames: MemoryRecord[]): string =>
  shortHash('job', ...frames.flatMap(({ id, content }) => [id, content]));

export const projectOf = ({ project, project_root }: MemoryRecord): Project => ({
  key: project,
  root: project_root,
});

/** A part ends between turns, unless one turn is too long for it. */
function* partsOf(frames: NumberedRecord[], room: number): Generator<NumberedRecord[]> {
  const sizes = frames.map((frame) => tokensIn(transcriptOf([frame])));
  for (let start = 0; start < frames.length; ) {
    let end = start + 1;
    for (let used = sizes[start] ?? 0; end < frames.length; end++) {
      used += sizes[end] ?? 0;
      if (used > room) break;
    }
    const lastOpening = frames.slice(start, end + 1).findLastIndex(({ id, turn }) => id === turn);
    if (end < frames.length && lastOpening > 0) end = start + lastOpening;
    yield frames.slice(start, end);
    start = end;
  }
}

/** The jobs that a session has left, in order. */
export function jobsOf(memory: Memory, scope: Scope, session: PendingSession): Job[] {
  const parts = partsOf(unlearnedFrames(memory, scope, session), (1 - SHARE_FOR_KNOWN) * roomIn(memory));
  return [...parts].map((frames) => ({
    id: jobId(frames),
    session,
    project: projectOf(frames[0] as MemoryRecord),
    frames,
  }));
}

/** Jobs before it may add known facts, so half of their room is taken to be used. */
export const estimateTokens = (memory: Memory, { frames }: Job): number =>
  Math.round(
    fixedTokens() + tokensIn(transcriptOf(frames)) + (SHARE_FOR_KNOWN * roomIn(memory)) / 2 + ANSWER_TOKENS,
  );

export function promptFor(memory: Memory, { host }: Scope, { session, project, frames }: Job): string {
  return memory.as(readerFor(host), () => {
    const transcript = transcriptOf(frames);
    const beganAt = frames[0]?.created_at ?? '';
    const earlier = selectRecords(
      session.store,
      "WHERE f.session = ? AND +f.kind = 'fact' ORDER BY f.no DESC",
      session.no,
    ).find(
      (fact) => learnedLabels(fact).learned === 'summary' && (learnedLabels(fact).until ?? '') <= beganAt,
    );
    const shown = new Set(frames.map(({ id }) => id));
    const known = knownLines(
      factsSoFar(memory.viewsOf(project)),
      transcript,
      shown,
      SHARE_FOR_KNOWN * roomIn(memory),
    );
    return promptOf({ known, earlier: earlier?.content, day: localDay(beganAt), transcript });
  });
}
