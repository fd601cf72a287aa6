import { announceWrite, judgeRules, type Upkeep } from '@hive-mind/core';
import {
  type CommonOptions,
  command,
  count,
  dataFolder,
  dateOrAge,
  nonEmpty,
  printable,
  readText,
  report,
  wholeNumber,
  withMemory,
} from '@hive-mind/kit';
import { type Command, Option } from 'commander';
import { promptFor } from '../jobs/job.js';
import { nextJob } from '../jobs/leases.js';
import { SCHEMA } from '../jobs/prompt.js';
import type { LearningHost } from '../run/learner.js';
import { learnedLines, listLearned } from './facts.js';
import type { LearnFlags, ScopeFlags } from './learn.js';
import { addSkillCommands } from './skills.js';

const withScope = (subcommand: Command) =>
  subcommand
    .option('--project <project>', 'only this project, by its name or folder', nonEmpty)
    .option('--since <when>', 'only sessions from a date (2026-01-31) or an age (12h, 7d, 4w) on', dateOrAge)
    .option('--now', 'also sessions that may still be going');

/** What checks an answer is loaded late, so that no other command pays for its schema. */
export function addLearnCommands(
  program: Command,
  features: readonly Upkeep[],
  hosts: readonly LearningHost[],
): void {
  program.commandsGroup('Learning:');
  const learn = program
    .command('learn')
    .description('have a model distil rules, decisions and lessons from your sessions');

  const run = withScope(
    command(learn, 'run', 'say what would be sent, ask, and learn from it', { isDefault: true }),
  )
    .option('--with <host or URL>', 'the agent or the OpenAI-compatible server to ask', nonEmpty)
    .option('--model <name>', 'the model that it should use', nonEmpty)
    .option('--budget <tokens>', 'stop before using more than this', wholeNumber(1e9))
    .option('--timeout <seconds>', 'how long to wait for each answer', wholeNumber(86_400))
    .option('--dry-run', 'show exactly what would be sent, and send nothing')
    .addOption(
      new Option('--undo', 'remove every learned fact that you have not accepted').conflicts([
        'since',
        'now',
        'with',
        'model',
      ]),
    )
    .option('-y, --yes', 'do not ask')
    .allowExcessArguments(false)
    .action((flags: LearnFlags) =>
      withMemory(features, async (memory, here) =>
        (await import('./learn.js')).learn(memory, here, hosts, flags),
      ),
    );

  learn.addHelpText(
    'after',
    () => `\nWith no command, it is \`run\`.\n${run.helpInformation().replace(/^[\s\S]*?(?=Options:)/, '')}`,
  );

  withScope(command(learn, 'next', 'give one job, to be answered by a model of your own'))
    .option('--with <host>', 'the host that will read it, for a project that is limited to some', nonEmpty)
    .action((flags: ScopeFlags) =>
      withMemory(features, async (memory, here) => {
        const scope = { ...(await import('./learn.js')).scopeOf(memory, here, flags), host: flags.with };
        const job = nextJob(memory, scope);
        if (!job) return report(flags, { job: null }, () => 'There is no finished session to learn from.');
        report(
          flags,
          { job: job.id, prompt: promptFor(memory, scope, job), schema: SCHEMA },
          ({ prompt }) => [printable(prompt), `\nGive the answer to: learn submit ${job.id}`],
        );
      }),
    );

  command(learn, 'submit <job>', "check a job's answer, from stdin, and store what passes").action(
    async (job: string, flags: CommonOptions) => {
      const { MAX_ANSWER_BYTES, parseAnswer, submit } = await import('../answers/submit.js');
      const answer = parseAnswer(await readText(undefined, MAX_ANSWER_BYTES));
      await withMemory(features, (memory) => {
        report(flags, submit(memory, job, answer), ({ accepted, rejected, rejections }) => [
          `Kept ${count(accepted, 'fact')}, and rejected ${rejected}.`,
          ...rejections.map(({ fact, why }) => `  Fact ${fact}: ${why}`),
        ]);
        announceWrite(memory);
      });
    },
  );

  command(learn, 'list', 'list what has been learned about this project')
    .option('--all', 'with what was replaced, dismissed, or asked for too seldom to count')
    .action((flags: CommonOptions & { all?: boolean }) =>
      withMemory(features, (memory, here) =>
        report(flags, { facts: listLearned(memory.viewsOf(here), flags.all) }, ({ facts }) =>
          facts.length > 0 ? learnedLines(facts) : `Nothing has been learned about ${here.key}.`,
        ),
      ),
    );

  for (const [name, status, done, description] of [
    ['accept', 'active', 'Accepted', 'make learned facts your own'],
    ['dismiss', 'dismissed', 'Dismissed', 'stop telling agents of learned facts'],
  ] as const) {
    command(learn, `${name} <id...>`, description).action((ids: string[], flags: CommonOptions) =>
      withMemory(features, (memory, here) =>
        report(flags, { facts: judgeRules(memory, here, ids, status, 'cli') }, ({ facts }) =>
          facts.map(({ id, text }) => `${done} ${id}: ${printable(text)}`),
        ),
      ),
    );
  }

  command(learn, 'background', 'what a hook starts', { hidden: true }).action(async () =>
    (await import('../run/background.js')).learnInBackground(dataFolder(features), hosts),
  );

  addSkillCommands(program, features, hosts);
}
