// The process that a hook starts. It stays for as long as a session is under way, so that the next one is briefed on it.
import { existsSync, rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { type DataFolder, openMemory, tryLock, WOKEN_IN } from '@hive-mind/core';
import { loadSettings, resolveProject, USER } from '@hive-mind/shim-core/internal';
import { learnPath } from '../files.js';
import { isFinished, keepsFailing, pendingSessions, QUIET_MS } from '../jobs/sessions.js';
import { learnSetting } from '../settings.js';
import { learnerNamed } from './choose-learner.js';
import type { LearningHost } from './learner.js';
import { lastStop, spent } from './records.js';
import { runLearning } from './run.js';

const LOOK_EVERY_MS = 1000;
const REST_AFTER_STOP_MS = 3_600_000;
function isWanted(dataDir: string): boolean {
  try {
    const { learn_after_session, paused } = loadSettings(dataDir);
    return learn_after_session && !paused && learnSetting(dataDir, 'learn_with') !== '';
  } catch {
    // Settings that cannot be read may say no.
    return false;
  }
}

/** Gives the time at which a session will have gone quiet, if that is worth waiting for. */
async function learnWhatIsFinished(
  folder: DataFolder,
  hosts: readonly LearningHost[],
  signal: AbortSignal,
): Promise<number | undefined> {
  const { dataDir } = folder;
  if (Date.now() - Date.parse(lastStop(dataDir)?.at ?? '') < REST_AFTER_STOP_MS) return undefined;
  const learner = learnerNamed(hosts, learnSetting(dataDir, 'learn_with'));
  // This process has the environment of the session that woke it. A provider that is chosen there may be that project's alone.
  const project = learner.isChosenByEnv ? resolveProject(process.env[WOKEN_IN] ?? dataDir) : undefined;
  const memory = openMemory(folder, USER);
  try {
    const run = await runLearning(memory, learner, {
      model: learnSetting(dataDir, 'learn_model') || undefined,
      budget: learnSetting(dataDir, 'learn_daily_tokens') - spent(dataDir).tokens_today,
      // Those are left to a run by hand, and cost no more of the budget.
      skips: keepsFailing,
      project,
      signal,
    });
    if (!run || run.stopped || run.isOverBudget || signal.aborted) return undefined;
    const times = pendingSessions(memory, { host: learner.reader, project }).flatMap((session) =>
      isFinished(session) ? [] : session.finishesAt,
    );
    // A session that is dated in the future is not waited for.
    return times.filter((time) => time <= Date.now() + QUIET_MS).sort((a, b) => a - b)[0];
  } finally {
    memory.close();
  }
}

export async function learnInBackground(folder: DataFolder, hosts: readonly LearningHost[]): Promise<void> {
  const { dataDir } = folder;
  const due = learnPath(dataDir, 'due');
  const calledOff = new AbortController();
  const watch = setInterval(() => isWanted(dataDir) || calledOff.abort(), LOOK_EVERY_MS).unref();
  const goesOn = () => !calledOff.signal.aborted;
  while (goesOn() && isWanted(dataDir) && existsSync(due)) {
    const release = tryLock(learnPath(dataDir, 'backgroundLock'));
    if (!release) break;
    try {
      for (let next: number | undefined = 0; next !== undefined && goesOn(); ) {
        rmSync(due, { force: true });
        next = await learnWhatIsFinished(folder, hosts, calledOff.signal);
        while (next && Date.now() < next && goesOn() && !existsSync(due)) await sleep(LOOK_EVERY_MS);
      }
    } finally {
      release();
    }
  }
  clearInterval(watch);
}
