// `hive-mind learn` itself: it says what it would send, asks, and runs.
import { announceWrite, findProject, type Memory, UserError } from '@hive-mind/core';
import {
  type CommonOptions,
  confirm,
  count,
  hasTerminal,
  printable,
  report,
  tell,
  UsageError,
} from '@hive-mind/kit';
import { localDay, type Project, REASONS } from '@hive-mind/shim-core/internal';
import { promptFor } from '../jobs/job.js';
import { freeSessions } from '../jobs/leases.js';
import { ROLE, SCHEMA } from '../jobs/prompt.js';
import { readerFor, type Scope, sessionName } from '../jobs/sessions.js';
import { chooseLearner } from '../run/choose-learner.js';
import type { Learner, LearningHost } from '../run/learner.js';
import { planLines, plannedJobs, planRun } from '../run/plan.js';
import { type Run, type RunOptions, runLearning } from '../run/run.js';
import { learnSetting } from '../settings.js';
import { skillsOf } from '../skills/skills.js';
import { unaccepted, undo } from '../undo.js';

export interface ScopeFlags extends CommonOptions {
  with?: string;
  project?: string;
  since?: number;
  now?: boolean;
}

export interface LearnFlags extends ScopeFlags {
  model?: string;
  budget?: number;
  timeout?: number;
  dryRun?: boolean;
  undo?: boolean;
  yes?: boolean;
}

export function scopeOf(memory: Memory, here: Project, { project, since, now }: ScopeFlags): Scope {
  const reason = memory.policy.whyNotOpen(readerFor(undefined));
  if (reason) throw new UserError(REASONS[reason]);
  return { project: project ? findProject(memory, project, here) : undefined, since, now };
}

async function undoLearning(memory: Memory, here: Project, flags: LearnFlags): Promise<void> {
  const project = flags.project && findProject(memory, flags.project, here).key;
  const doomed = unaccepted(memory, project).length;
  const what = `${count(doomed, 'learned fact')} that you have not accepted`;
  if (flags.dryRun) return report(flags, { removed: 0, would_remove: doomed }, () => `Would remove ${what}.`);
  // Without a terminal, to have typed --undo is answer enough: nothing that the user said is removed.
  if (doomed > 0 && !flags.yes && hasTerminal() && !(await confirm(`Remove ${what}?`)))
    throw new UsageError('Nothing was removed.');
  report(flags, { removed: undo(memory, project) }, () => `Removed ${what}.`);
  if (memory.settings.learn_after_session)
    tell('The "learn_after_session" setting is on, so those sessions will be learned from again.');
  announceWrite(memory);
}

function showDryRun(memory: Memory, learner: Learner, given: Scope, flags: LearnFlags): void {
  const scope = { ...given, host: learner.reader };
  const jobs = [...plannedJobs(memory, scope)]
    .flat()
    .map((job) => ({ job: job.id, project: job.project.key, prompt: promptFor(memory, scope, job) }));
  const plan = planRun(memory, learner, scope);
  report(flags, { ...plan, system: ROLE, schema: SCHEMA, jobs }, () => [
    ...jobs.flatMap(({ job, project, prompt }) => [
      `===== Job ${job}, of ${project} =====`,
      printable(prompt),
      '',
    ]),
    ...(jobs.length > 0
      ? [
          `Each goes with the system prompt "${ROLE}" and this schema: ${JSON.stringify(SCHEMA)}`,
          'In a real run, a job also lists what the jobs before it have learned.',
          '',
        ]
      : []),
    ...planLines(plan),
    'Nothing was sent.',
  ]);
}

/** Runs with a line for each job. At Ctrl-C it ends the call that is under way, and keeps what is done. */
export async function runAloud(memory: Memory, learner: Learner, options: RunOptions): Promise<Run> {
  const interrupted = new AbortController();
  const interrupt = () => interrupted.abort();
  process.once('SIGINT', interrupt).once('SIGTERM', interrupt);
  const run = await runLearning(memory, learner, {
    ...options,
    signal: interrupted.signal,
    onJob({ project, session }, outcome) {
      const result =
        'failure' in outcome ? outcome.failure : `${outcome.accepted} kept, ${outcome.rejected} rejected`;
      tell(`  ${localDay(session.nextAt)}  ${project.key}  ${result}`);
    },
  }).finally(() => process.off('SIGINT', interrupt).off('SIGTERM', interrupt));
  if (!run)
    throw new UserError('Another `learn` is running, perhaps in the background. Try again when it is done.');
  return interrupted.signal.aborted ? { ...run, stopped: 'It was interrupted.' } : run;
}

export function runLines({
  sessions,
  accepted,
  rejected,
  failed,
  tokens,
  stopped,
  isOverBudget,
}: Run): string[] {
  const ending =
    stopped ??
    (isOverBudget
      ? 'The next job would go over the budget.'
      : failed > 0 && `${count(failed, 'job')} got no usable answer.`);
  return [
    `Learned ${count(accepted, 'fact')} from ${count(sessions, 'session')}, and rejected ${rejected}. That took ${count(tokens, 'token')}.`,
    ending && `${ending} Run \`learn\` again to go on from here.`,
    accepted > 0 &&
      '`learn list` shows them, `rules review` walks through the rules, and `learn --undo` takes them back.',
  ].filter((line) => typeof line === 'string');
}

export async function learn(
  memory: Memory,
  here: Project,
  hosts: readonly LearningHost[],
  flags: LearnFlags,
): Promise<void> {
  if (flags.undo) return undoLearning(memory, here, flags);
  const scope = scopeOf(memory, here, flags);
  const usual = learnSetting(memory.dataDir, 'learn_with');
  const learner = await chooseLearner(hosts, flags.with ?? usual);
  if (flags.dryRun) return showDryRun(memory, learner, scope, flags);

  const agreed = new Set(freeSessions(memory, { ...scope, host: learner.reader }).map(sessionName));
  const plan = planRun(memory, learner, scope);
  tell(planLines(plan).join('\n'));
  if (plan.sessions > 0 && !flags.yes && !(await confirm('Send them?')))
    throw new UsageError('Nothing was sent. --yes sends them, and --dry-run shows what would be sent.');
  // The model in the settings is one of the provider that is named there.
  const usualModel =
    !usual || (flags.with ?? usual) === usual ? learnSetting(memory.dataDir, 'learn_model') : '';
  const run = await runAloud(memory, learner, {
    ...scope,
    model: flags.model ?? (usualModel || undefined),
    budget: flags.budget,
    timeoutSeconds: flags.timeout,
    // The user has agreed to these, and not to one that is imported or finishes meanwhile.
    skips: (session) => !agreed.has(sessionName(session)),
  });
  const { isOverBudget, ...result } = run;
  const proposed = skillsOf(memory, here).filter(({ status }) => status === 'proposed').length;
  report(flags, { provider: plan.provider, ...result, over_budget: isOverBudget }, () => [
    ...(plan.sessions > 0 ? runLines(run) : []),
    ...(proposed > 0 ? [`${count(proposed, 'procedure')} could be a skill. \`skills\` lists them.`] : []),
  ]);
  if (run.stopped || run.failed > 0) process.exitCode = 1;
}
