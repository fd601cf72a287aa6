import {
  announceWrite,
  drain,
  findProject,
  forget,
  fullId,
  fullSessionId,
  learnedFrom,
  type Selection,
  selectFrames,
  UserError,
} from '@hive-mind/core';
import {
  type CommonOptions,
  command,
  confirm,
  count,
  isoDate,
  memories,
  nonEmpty,
  recordLines,
  report,
  tell,
  UsageError,
  withMemory,
} from '@hive-mind/kit';
import type { MemoryRecord } from '@hive-mind/shim-core/internal';
import { isSyncOn } from '@hive-mind/sync';
import type { Command } from 'commander';
import { FEATURES } from '../features.js';

type ForgetOptions = CommonOptions & Omit<Selection, 'ids'> & { yes?: boolean; dryRun?: boolean };

const PREVIEWED = 20;

function preview(records: MemoryRecord[]): string[] {
  const lines = records.slice(0, PREVIEWED).flatMap((record) => recordLines(record, { withProject: true }));
  return records.length > PREVIEWED ? [...lines, `and ${records.length - PREVIEWED} more`] : lines;
}

async function forgetSelected(ids: string[], options: ForgetOptions): Promise<void> {
  const { project, before, match } = options;
  const isBulk = [options.session, project, before, match].some((filter) => filter !== undefined);
  if (isBulk === ids.length > 0)
    throw new UsageError('Give either ids, or any of --session, --project, --before and --match.');

  await withMemory(FEATURES, async (memory, here) => {
    // A turn that is still in the spool would escape.
    drain(memory);
    // An id that is gone may begin another, so a shortened one is erased only when the user has seen what it names.
    const complete = (find: typeof fullId, id: string) => {
      const found = find(memory, id);
      if (found === id || !options.yes) return found;
      throw new UserError(`Nothing was forgotten. --yes needs a whole id, and ${id} only begins ${found}.`);
    };
    const session = options.session && complete(fullSessionId, options.session);
    const whole = ids.map((id) => complete(fullId, id));
    const isShortened = whole.some((id) => !ids.includes(id));
    const selection = isBulk
      ? { session, before, match, project: project && findProject(memory, project, here).key }
      : { ids: whole };
    if (session && selectFrames(memory, { session }).length === 0)
      throw new UserError(`No session has the id ${session}.`);
    const records = selectFrames(memory, selection);
    const selected = records.map(({ id }) => id);
    const { named, dependent } = learnedFrom(memory, records);
    const learned = [...named.filter(({ id }) => !selected.includes(id)), ...dependent].length;
    const more = [
      ...(learned > 0
        ? [`${count(learned, 'learned fact')} that may draw on ${records.length === 1 ? 'it' : 'them'}`]
        : []),
      ...FEATURES.flatMap((feature) => feature.describeScrub?.(memory, selection) ?? []),
    ];
    const what = [memories(records.length), ...more].join(' and ');
    if (options.dryRun) {
      const result = { forgotten: 0, would_forget: records.length, ids: selected };
      return report(options, result, () => [...preview(records), `Would forget ${what}.`]);
    }
    if ((isBulk || isShortened) && !options.yes && records.length + more.length > 0) {
      tell(preview(records).join('\n'));
      if (!(await confirm(`Forget ${what} for good?`))) {
        const how = isShortened || session !== options.session ? 'Give the whole id' : 'Add --yes';
        throw new UsageError(`Nothing was forgotten. ${how} to forget ${what}.`);
      }
    }
    const unscrubbed = forget(memory, records, selection);
    announceWrite(memory);
    report(options, { forgotten: records.length, ids: selected, unscrubbed }, () => `Forgot ${what}.`);
    if (records.length > 0 && isSyncOn(memory.dataDir))
      tell('The next `sync` erases it from the server, and each other machine erases it at its own.');
    if (unscrubbed.length > 0) {
      tell(
        `These files may still hold the text. Delete a backup; for a store, close what is reading it and run \`maintenance\`.\n${unscrubbed.join('\n')}`,
      );
    }
  });
}

export function addForgetCommand(program: Command): void {
  command(program, 'forget [id...]', 'erase memories for good')
    .option('--session <id>', 'those of one session', nonEmpty)
    .option('--project <project>', 'those of one project, by its name or folder', nonEmpty)
    .option('--before <date>', 'those from before a date, such as 2026-01-31', isoDate)
    .option('--match <text>', 'those that contain this text, in any case and any project', nonEmpty)
    .option('--dry-run', 'list them, and erase nothing')
    .option('-y, --yes', 'do not ask')
    .action(forgetSelected);
}
