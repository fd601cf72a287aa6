import { setTrigger, suggestedTrigger } from '@hive-mind/actions';
import {
  addRule,
  editRule,
  judgeRules,
  listRules,
  type Memory,
  matchingPassage,
  type Rule,
  ruleText,
  UserError,
} from '@hive-mind/core';
import {
  ask,
  type CommonOptions,
  command,
  count,
  hasTerminal,
  localTime,
  report,
  table,
  tell,
  withMemory,
} from '@hive-mind/kit';
import { clip, localDay, oneLine, PERSONAL, type Project } from '@hive-mind/shim-core/internal';
import type { Command } from 'commander';
import { FEATURES } from '../features.js';
import { withoutPrivateWords } from '../private-words.js';
import { addRulesExport } from './rules-export.js';
import { reportSaved, savedId } from './save.js';
import {
  addTriggerCommand,
  agreeToTrigger,
  asFlags,
  type TriggerFlags,
  triggerIn,
  triggerLine,
  withTriggerFlags,
} from './triggers.js';

const SOURCE = 'cli';
const SHOWN_SOURCES = 3;
const TITLES: Record<Rule['status'], string> = {
  active: 'Rules',
  suggested: 'Suggested. `rules review` walks through them',
  replaced: 'Replaced',
  dismissed: 'Dismissed',
};

function originOf({
  project,
  sessions,
  created_at,
  author,
  status,
  replaced_by,
  would_replace,
}: Rule): string {
  const when =
    sessions > 1 ? `${author === 'model' ? 'from' : 'typed in'} ${sessions} sessions` : localDay(created_at);
  return [
    author === 'model' && status !== 'active' && 'learned by a model',
    when,
    project === PERSONAL && 'personal',
    replaced_by && `replaced by ${replaced_by}`,
    would_replace && `would replace ${would_replace}`,
  ]
    .filter(Boolean)
    .join(', ');
}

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
      ({ status }) => options.all || status === 'active' || status === 'suggested',
    );
    report(options, { rules }, () =>
      rules.length > 0
        ? ruleLines(rules)
        : `There are no rules for ${here.key}. \`rules add <text>\` adds one.`,
    );
  });

/** Gives what became of it, or nothing if the user has had enough. */
async function reviewOne(
  memory: Memory,
  project: Project,
  rule: Rule,
): Promise<'accepted' | 'dismissed' | 'skipped' | undefined> {
  const sources = rule.sources.slice(0, SHOWN_SOURCES).flatMap((id) => memory.find(id)?.record ?? []);
  const quoted = sources.map(
    (record) =>
      `    ${localTime(record.created_at)}  ${record.host}  ${clip(matchingPassage(record, rule.quote ?? rule.text, 100), 110)}`,
  );
  tell(['', `  ${oneLine(rule.text)} (${originOf(rule)})`, ...quoted].join('\n'));
  const [answer] = (
    (await ask('Make it a rule? [y]es, [e]dit first, [n]o, [s]kip, [q]uit:')) ?? 'q'
  ).toLowerCase();
  if (answer === 'e') {
    const text = await ask('The rule:', rule.text);
    if (text) editRule(memory, project, rule.id, text, SOURCE);
    return text ? 'accepted' : 'skipped';
  }
  if (answer === 'y' || answer === 'n')
    judgeRules(memory, project, [rule.id], answer === 'y' ? 'active' : 'dismissed', SOURCE);
  const trigger = answer === 'y' && suggestedTrigger(rule.text);
  if (trigger) tell(`  To have it stop an agent too: rules trigger ${rule.id} ${asFlags(trigger)}`);
  return answer === 'q' ? undefined : answer === 'y' ? 'accepted' : answer === 'n' ? 'dismissed' : 'skipped';
}

/** Asks about each suggestion of these projects in turn. Each answer is saved at once. */
export async function reviewRules(memory: Memory, projects: Project[]): Promise<Record<string, number>> {
  const counts = { accepted: 0, dismissed: 0, skipped: 0 };
  for (const project of projects) {
    const suggested = listRules(memory.viewsOf(project, { personal: false })).filter(
      ({ status }) => status === 'suggested',
    );
    if (suggested.length > 0) tell(`\n${project.key} has ${count(suggested.length, 'suggestion')}.`);
    for (const rule of suggested) {
      const outcome = await reviewOne(memory, project, rule);
      if (!outcome) return counts;
      counts[outcome]++;
    }
  }
  return counts;
}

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
        const past = trigger && (await agreeToTrigger(memory, project, trigger, options));
        const id = savedId(addRule(memory, project, text, SOURCE, { cwd: process.cwd() }));
        for (const line of trigger ? setTrigger(memory, here, id, trigger, SOURCE) : []) tell(line);
        reportSaved(options, words.join(' '), { id, past }, `Added the rule ${id} to ${project.key}.`);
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
