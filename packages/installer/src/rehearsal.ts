import { randomUUID } from 'node:crypto';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import {
  dataPath,
  errorCode,
  GATEWAY_VARIABLE,
  type JsonObject,
  LOG_LEVELS,
  parseObject,
  readIfExists,
  runProcess,
} from '@hive-mind/shim-core/internal';
import { type Finding, ok, problem } from './findings.js';
import type { RehearsedTurn } from './host-description.js';
import type { Scratch, Site } from './sites/site.js';

const RUN_TIMEOUT_MS = 10_000;

export const SCENE = {
  decision: 'We decided to store cart totals as integer cents, never as floats.',
  reply: 'Done. Cart totals are integer cents now, and formatPrice() is the only place that divides by 100.',
  question: 'Add a discount line to the cart totals.',
  unrelated: 'Why is the Docker image so large?',
};
/** What that turn did, for a host's transcript. */
export const REHEARSED_COMMANDS = [
  { id: 'test', command: 'npm test', code: 1, output: 'TypeError: sum is not a function' },
  { id: 'retest', command: 'npm test', code: 0, output: '3 passed' },
  { id: 'commit', command: 'git commit -am "Mend the sum"', code: 0, output: '[main 1a2b3c4] Mend the sum' },
];
const PROOF = 'formatPrice()';

export class RehearsalError extends Error {
  override name = 'RehearsalError';
}

/** The first turn of a new session. */
export function firstTurn(cwd: string, prompt: string, reply = ''): RehearsedTurn {
  return { sessionId: randomUUID(), turnId: randomUUID(), cwd, prompt, reply };
}

interface Run {
  subject: string;
  shim: string;
  /** Without `args`, a line for the shell. */
  command: string;
  args?: string[];
  input: string;
  /** For a program that prints more than the answer. */
  answerIn?(stdout: string): string | undefined;
}

/** Runs installed code of ours, and gives its answer. It succeeds whatever happens, so only its log tells whether it worked. */
export async function runLogged(
  { subject, shim, command, args, input, answerIn = (stdout) => stdout }: Run,
  scratch: Scratch,
): Promise<JsonObject> {
  const fail = (why: string) => new RehearsalError(`${subject} ${why}.`);
  const logLines = () =>
    readIfExists(dataPath(scratch.env.HIVE_MIND_DATA_DIR, 'logs', `${shim}.log`))
      ?.trim()
      .split('\n') ?? [];

  const logged = logLines().length;
  const options = { env: scratch.env, cwd: scratch.cwd, input, shell: !args, timeoutMs: RUN_TIMEOUT_MS };
  const { code, stdout, timedOut } = await runProcess(command, args ?? [], options).catch(
    (error: unknown) => {
      throw fail(`could not be tried, since ${command} did not start (${errorCode(error)})`);
    },
  );
  if (timedOut) throw fail('did not finish in time');
  if (code !== 0) throw fail(`exited with ${code}`);

  const outcomes = logLines().slice(logged).map(parseObject);
  if (outcomes.length === 0) throw fail('did not start: its launcher, its runtime or Node is missing');
  const failure = outcomes.find((outcome) => Number(outcome?.level) >= LOG_LEVELS.error);
  if (failure) throw fail(`failed: ${failure.msg}`);
  const answer = parseObject(answerIn(stdout) || '{}');
  if (!answer) throw fail('printed something other than JSON');
  return answer;
}

export async function inScratchFolder<Result>(work: (folder: string) => Promise<Result>): Promise<Result> {
  const folder = mkdtempSync(join(tmpdir(), 'hive-mind-'));
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Saves and recalls through what is installed. That is given a scratch data folder, so no trace reaches the real one. */
export function prove(site: Site): Promise<Finding> {
  return inScratchFolder(async (folder) => {
    const cwd = join(folder, 'project');
    mkdirSync(cwd);
    const env = {
      ...site.env,
      HIVE_MIND_DATA_DIR: join(folder, 'data'),
      HIVE_MIND_DISABLE: undefined,
      [GATEWAY_VARIABLE]: undefined,
      HIVE_MIND_REHEARSAL: '1',
    };
    const play = site.player({ env, cwd });
    try {
      await play(firstTurn(cwd, SCENE.decision, SCENE.reply), 'start', 'prompt', 'reply', undefined);
      const recalled = await play(firstTurn(cwd, SCENE.question), 'prompt');
      const briefed = await play(firstTurn(cwd, SCENE.unrelated), 'start', 'prompt');
      if (!recalled.includes(PROOF) || !briefed.includes(PROOF))
        return problem('The hooks ran, but a turn saved through them was not recalled.');
      return ok('A turn saved through the installed hooks was recalled in the next session.');
    } catch (error) {
      if (error instanceof RehearsalError) return problem(error.message);
      throw error;
    }
  });
}
