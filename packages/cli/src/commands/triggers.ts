import { armedRules, previewTrigger, setTrigger, type TriggerPreview } from '@hive-mind/actions';
import { findRule, listRules, type Memory, type Rule, UserError } from '@hive-mind/core';
import {
  type CommonOptions,
  command,
  confirm,
  count,
  nonEmpty,
  printable,
  report,
  tell,
  UsageError,
  withMemory,
} from '@hive-mind/kit';
import { clip, PERSONAL, type Project, quoteForShell, type Trigger } from '@hive-mind/shim-core/internal';
import { type Command, Option } from 'commander';
import { FEATURES } from '../features.js';

export interface TriggerFlags extends CommonOptions, Partial<Trigger> {
  yes?: boolean;
}

export const withTriggerFlags = (subcommand: Command): Command =>
  subcommand
    .option(
      '--command <words>',
      'stop a command that begins with these words; * stands for any words',
      nonEmpty,
    )
    .option('--path <glob>', 'stop an edit of these files, from the top of the checkout', nonEmpty)
    .option('--block', 'stop it every time, and not only once in a session')
    .option('-y, --yes', 'do not ask');

export const triggerIn = ({ command, path, block = false }: TriggerFlags): Trigger | undefined =>
  command || path || block ? { command, path, block } : undefined;

export const asFlags = ({ command, path }: Trigger): string =>
  [command && `--command ${quoteForShell(command)}`, path && `--path ${quoteForShell(path)}`]
    .filter(Boolean)
    .join(' ');

export function triggerLine({ command, path, block, fired }: NonNullable<Rule['trigger']>): string {
  const what = [command && `\`${command}\``, path && `edits of ${path}`].filter(Boolean).join(' and ');
  return `Stops ${what}, ${block ? 'every time' : 'once in a session'}. It has fired ${count(fired, 'time')}.`;
}

/** Shows what a trigger would have done and what it takes, and asks. */
export async function agreeToTrigger(
  memory: Memory,
  project: Project,
  trigger: Trigger,
  { yes }: TriggerFlags,
): Promise<TriggerPreview> {
  const { past, hosts } = previewTrigger(memory, project, trigger);
  const found = `In the stored history it would have fired ${count(past.actions, 'time')}${past.actions > 0 ? `, in ${count(past.sessions, 'session')}:` : '.'}`;
  tell([found, ...past.examples.map((example) => `  ${printable(clip(example, 120))}`), ...hosts].join('\n'));
  if (!yes && !(await confirm('Go ahead?', { byDefault: true })))
    throw new UsageError('Nothing was changed. A trigger needs your confirmation, or --yes.');
  return { past, hosts };
}

/** Says what was done to the hosts, where the preview has not said it already. */
export function applyTrigger(
  memory: Memory,
  here: Project,
  id: string,
  trigger?: Trigger,
  preview?: TriggerPreview,
): void {
  for (const line of setTrigger(memory, here, id, trigger, 'cli'))
    if (!preview?.hosts.includes(line)) tell(line);
}

export function addTriggerCommand(rules: Command): void {
  withTriggerFlags(
    command(rules, 'trigger <id>', 'make a rule stop an action, or change or remove its trigger'),
  )
    .addOption(
      new Option('--remove', 'keep the rule, and let it stop nothing').conflicts([
        'command',
        'path',
        'block',
      ]),
    )
    .action((id: string, flags: TriggerFlags & { remove?: boolean }) =>
      withMemory(FEATURES, async (memory, here) => {
        const trigger = triggerIn(flags);
        if (!trigger && !flags.remove) throw new UsageError('Give --command, --path or --remove.');
        const rule = findRule(memory, here, id);
        const preview =
          trigger &&
          (await agreeToTrigger(
            memory,
            { key: rule.record.project, root: rule.record.project_root },
            trigger,
            flags,
          ));
        applyTrigger(memory, here, rule.id, trigger, preview);
        const personal =
          !trigger && armedRules(memory.viewsOf({ key: PERSONAL })).find(({ key }) => key === rule.key);
        if (personal)
          throw new UserError(
            `Your personal rule has the same words, and stops it in every project. To end that, run this outside the project: hive-mind rules trigger ${personal.id} --remove`,
          );
        report(flags, { id: rule.id, trigger: trigger ?? null, past: preview?.past }, () =>
          trigger ? `Set the trigger of ${rule.id}.` : `${rule.id} stops nothing now.`,
        );
      }),
    );
}

/** A rule that comes back brings its trigger with it. */
export function tellOfTriggers(memory: Memory, project: Project, ids: string[]): void {
  for (const { id: rule, sources, trigger } of listRules(memory.viewsOf(project)))
    if (trigger && sources.some((id) => ids.includes(id)))
      tell(`${triggerLine(trigger)} To end that: rules trigger ${rule} --remove`);
}
