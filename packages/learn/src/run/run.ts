// Takes jobs one at a time, asks a model, and submits its answers.
import { announceWrite, type Memory, tryLock, UserError } from '@hive-mind/core';
import { clip, dataPath, makePrivateDir, oneLine, redact } from '@hive-mind/shim-core/internal';
import { parseAnswer, type Submitted, submit } from '../answers/submit.js';
import { learnPath } from '../files.js';
import { ANSWER_TOKENS, type Job, promptFor } from '../jobs/job.js';
import { giveBack, nextJob } from '../jobs/leases.js';
import { ROLE, SCHEMA, STRICT_SCHEMA } from '../jobs/prompt.js';
import { type PendingSession, type Scope, sessionName } from '../jobs/sessions.js';
import { tokensIn } from '../tokens.js';
import { type Learner, type Question, Unavailable } from './learner.js';
import { noteSpending, noteStop } from './records.js';

export const DEFAULT_TIMEOUT_SECONDS = 300;
const FAILURES_IN_A_ROW = 3;
/** Another process takes the lock for an instant, to see whether it is held. */
const LOCK_WAIT_MS = 200;

/** How providers word what no retry will mend soon. */
const LASTING: [RegExp, string][] = [
  [
    /\b(?:429|529)\b|rate.?limit|usage limit|(?:hit|reached) your .*limit|quota|credit balance|overloaded/i,
    'The provider has reached a rate or usage limit.',
  ],
  [
    /\b40[13]\b|not logged in|\/login|log in|sign in|unauthori[sz]ed|authenticat|api.?key/i,
    'The login is missing, or was refused.',
  ],
];

/** A request that is refused costs nothing. */
const REFUSED = /\b(?:HTTP|status|Error:) 4\d\d\b/;

export interface RunOptions extends Scope {
  model?: string;
  timeoutSeconds?: number;
  /** No job is begun that would take the run past this many tokens. */
  budget?: number;
  signal?: AbortSignal;
  skips?(session: PendingSession): boolean;
  onJob?(job: Job, outcome: Submitted | { failure: string }): void;
}

export interface Run {
  sessions: number;
  jobs: number;
  accepted: number;
  rejected: number;
  /** Jobs that got no usable answer, and are left for the next run. */
  failed: number;
  tokens: number;
  /** Why it ended with jobs left. */
  stopped?: string;
  isOverBudget?: boolean;
}

export const questionOf = (prompt: string, model?: string): Question => ({
  role: ROLE,
  prompt,
  schema: SCHEMA,
  strictSchema: STRICT_SCHEMA,
  model,
});
const tokensToAsk = ({ role, prompt, schema }: Question) => tokensIn(role + prompt + JSON.stringify(schema));

/** Aborts when the run does, or when its time is up. */
async function withDeadline<Result>(
  { signal, timeoutSeconds = DEFAULT_TIMEOUT_SECONDS }: RunOptions,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const deadline = new AbortController();
  const abort = () => deadline.abort();
  const timer = setTimeout(abort, 1000 * timeoutSeconds);
  signal?.addEventListener('abort', abort);
  try {
    return await work(deadline.signal);
  } catch (error) {
    throw deadline.signal.aborted ? new UserError(`There was no answer within ${timeoutSeconds} s.`) : error;
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', abort);
  }
}

class Runner {
  readonly run: Run = { sessions: 0, jobs: 0, accepted: 0, rejected: 0, failed: 0, tokens: 0 };
  private readonly learned = new Set<string>();
  private readonly failed = new Set<string>();
  private failuresInARow = 0;

  constructor(
    private readonly memory: Memory,
    private readonly learner: Learner,
    private readonly options: RunOptions,
  ) {}

  async doAll(): Promise<void> {
    const { memory, options, run } = this;
    const skips = (session: PendingSession) =>
      this.failed.has(sessionName(session)) || Boolean(options.skips?.(session));
    while (!run.stopped && !run.isOverBudget && !options.signal?.aborted) {
      // A pause or an exclusion holds from the next job on.
      memory.reloadSettings();
      const job = nextJob(memory, options, { isRun: true, skips });
      if (!job) return;
      const question = questionOf(promptFor(memory, options, job), options.model);
      if (run.tokens + tokensToAsk(question) + ANSWER_TOKENS > (options.budget ?? Number.POSITIVE_INFINITY)) {
        giveBack(job);
        run.isOverBudget = true;
      } else await this.answer(job, question).catch((error: unknown) => this.fail(job, error));
    }
  }

  private spend(tokens: number, at: number): void {
    noteSpending(this.memory.dataDir, tokens, at);
    this.run.tokens += tokens;
  }

  private async answer(job: Job, question: Question): Promise<void> {
    const { memory, options, run } = this;
    const [estimate, at] = [tokensToAsk(question), Date.now()];
    // It is counted first, so that a call which is killed or times out is not taken to have been free.
    this.spend(estimate, at);
    const reply = await withDeadline(options, (signal) => this.learner.ask(question, signal)).catch(
      (error: unknown) => {
        if (whyUnavailable(error) || REFUSED.test(String(error))) this.spend(-estimate, at);
        throw error;
      },
    );
    this.spend((reply.tokens ?? estimate + tokensIn(reply.text)) - estimate, at);
    memory.reloadSettings();
    const submitted = submit(memory, job.id, parseAnswer(reply.text));
    this.failuresInARow = 0;
    run.sessions = this.learned.add(sessionName(job.session)).size;
    run.jobs++;
    run.accepted += submitted.accepted;
    run.rejected += submitted.rejected;
    options.onJob?.(job, submitted);
  }

  private fail(job: Job, error: unknown): void {
    if (this.options.signal?.aborted) return;
    if (!(error instanceof UserError || error instanceof Unavailable)) throw error;
    this.run.stopped = whyUnavailable(error);
    giveBack(job, { hasFailed: !this.run.stopped });
    this.failed.add(sessionName(job.session));
    this.run.failed++;
    if (++this.failuresInARow === FAILURES_IN_A_ROW)
      this.run.stopped ??= `${FAILURES_IN_A_ROW} jobs in a row got no usable answer.`;
    this.options.onJob?.(job, {
      failure: clip(oneLine(redact(error.message).replace(/\p{Cc}/gu, ' ')), 300),
    });
  }
}

function whyUnavailable(error: unknown): string | undefined {
  if (error instanceof Unavailable) return error.message;
  return error instanceof UserError
    ? LASTING.find(([wording]) => wording.test(error.message))?.[1]
    : undefined;
}

/** Gives nothing if another run is under way. */
export async function runLearning(
  memory: Memory,
  learner: Learner,
  options: RunOptions,
): Promise<Run | undefined> {
  const { dataDir } = memory;
  makePrivateDir(dataPath(dataDir, 'learn'));
  const release = tryLock(learnPath(dataDir, 'runLock'), LOCK_WAIT_MS);
  if (!release) return undefined;
  const runner = new Runner(memory, learner, { ...options, host: learner.reader });
  try {
    await runner.doAll();
  } finally {
    release();
  }
  const { run } = runner;
  if (run.stopped || run.jobs > 0) noteStop(dataDir, run.stopped);
  if (run.accepted > 0) announceWrite(memory);
  return run;
}
