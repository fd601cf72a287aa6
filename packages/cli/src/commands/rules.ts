import { whyTriggersIdle } from '@hive-mind/actions';
import { addRule, editRule, judgeRules, listRules, type Rule, ruleText, UserError } from '@hive-mind/core';
import {
  ask,
  type CommonOptions,
  command,
  hasTerminal,
  report,
  table,
  tell,
  withMemory,
} from '@hive-mind/kit';
import { clip, oneLine, PERSONAL } from '@hive-mind/shim-core/internal';
import type { Command } from 'commander';
import { FEATURES } from '../features.js';
import { withoutPrivateWords } from '../private-words.js';
import { addRulesExport } from './rules-export.js';
import { originOf, reviewRules } from './rules-review.js';
import { reportSaved, savedId } from './save.js';
import {
  addTriggerCommand,
  agreeToTrigger,
  applyTrigger,
  type TriggerFlags,
  tellOfTriggers,
  triggerIn,
  triggerLine,
  withTriggerFlags,
} from './triggers.js';

const SOURCE = 'cli';
const TITLES: Record<Rule['status'], string> = {
  active: 'Rules',
  suggested: 'Suggested. `rules review` walks through them',
  replaced: 'Replaced',
  dismissed: 'Dismissed',
};

function ruleLines(rules: Rule[]): string[] {
  return Object.entries(TITLES).flatMap(([status, title]) => {
    const rows = rules
      .filter((rule) => rule.status === status)
      .flatMap((rule) => [
        [`  ${rule.id}`, `${clip(oneLine(rule.text), 200)} (${originOf(rule)})`],
        ...(rule.trigger ? [['', triggerLine(rule.trigger)]] : []),
      ]);
    return rows.length > 0 ? [`${title}:`, ...table(rows)] : [];
  });
}

const list = (options: CommonOptions & { all?: boolean }) =>
  withMemory(FEATURES, (memory, here) => {
    const rules = listRules(memory.viewsOf(here)).filter(
      ({ status, trigger }) => options.all || trigger || status === 'active' || status === 'suggested',
    );
    const idle = rules.some(({ trigger }) => trigger) && whyTriggersIdle(memory);
    if (idle) tell(idle);
    report(options, { rules }, () =>
      rules.length > 0
        ? ruleLines(rules)
        : `There are no rules for ${here.key}. \`rules add <text>\` adds one.`,
    );
  });

export function addRuleCommands(program: Command): void {
  const rules = program
    .command('rules')
    .description('list, add, accept, edit, dismiss and export standing rules');

  command(rules, 'list', "list this project's rules and your personal ones, and what may be one", {
    isDefault: true,
  })
    .option('--all', 'with those that were replaced or dismissed')
    .allowExcessArguments(false)
    .action(list);

  withTriggerFlags(command(rules, 'add <text...>', 'add a rule, perhaps with a trigger that stops an action'))
    .option('--personal', 'for every project')
    .action((words: string[], options: TriggerFlags & { personal?: boolean }) =>
      withMemory(FEATURES, async (memory, here) => {
        const project = options.personal ? { key: PERSONAL } : here;
        const text = withoutPrivateWords(memory, here, words.join(' '));
        const trigger = triggerIn(options);
        const preview = trigger && (await agreeToTrigger(memory, project, trigger, options));
        const id = savedId(addRule(memory, project, text, SOURCE, { cwd: process.cwd() }));
        if (trigger) applyTrigger(memory, here, id, trigger, preview);
        else tellOfTriggers(memory, project, [id]);
        reportSaved(
          options,
          words.join(' '),
          { id, past: preview?.past },
          `Added the rule ${id} to ${project.key}.`,
        );
      }),
    );

  addTriggerCommand(rules);

  for (const [name, status, done, description] of [
    ['accept', 'active', 'Accepted', 'make suggestions rules, or bring rules back'],
    [
      'dismiss',
      'dismissed',
      'Dismissed',
      'stop briefing rules or suggestions; what was said stays in history',
    ],
  ] as const) {
    command(rules, `${name} <id...>`, description).action((ids: string[], options: CommonOptions) =>
      withMemory(FEATURES, (memory, here) => {
        const judged = judgeRules(memory, here, ids, status, SOURCE);
        tellOfTriggers(
          memory,
          here,
          judged.flatMap(({ sources }) => sources),
        );
        report(options, { rules: judged }, () =>
          judged.map(({ id, text }) => `${done} ${id}: ${clip(oneLine(text), 200)}`),
        );
      }),
    );
  }

  command(rules, 'edit <id> [text...]', 'put a rule or a suggestion in your own words').action(
    (id: string, words: string[], options: CommonOptions) =>
      withMemory(FEATURES, async (memory, here) => {
        const text = words.join(' ') || (await ask('The rule:', ruleText(memory, here, id)));
        if (!text) throw new UserError('Nothing was changed. Give the new words: rules edit <id> <text>.');
        const saved = savedId(editRule(memory, here, id, withoutPrivateWords(memory, here, text), SOURCE));
        reportSaved(options, text, { id: saved }, `Saved the rule ${saved}.`);
      }),
  );

  addRulesExport(rules);

  command(rules, 'review', 'walk through the suggestions, with their sources').action(
    (options: CommonOptions) =>
      withMemory(FEATURES, async (memory, here) => {
        if (!hasTerminal())
          throw new UserError(
            'A review needs a terminal. Without one, use `rules`, `rules accept` and `rules dismiss`.',
          );
        const counts = await reviewRules(memory, [here]);
        const done = Object.entries(counts).flatMap(([outcome, times]) =>
          times > 0 ? `${times} ${outcome}` : [],
        );
        report(options, counts, () => (done.length > 0 ? `\n${done.join(', ')}.` : 'Nothing was reviewed.'));
      }),
  );
}
