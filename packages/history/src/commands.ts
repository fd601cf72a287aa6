import type { Upkeep } from '@hive-mind/core';
import {
  asStored,
  type CommonOptions,
  command,
  count,
  dateOrAge,
  fields,
  type LaunchableHost,
  localTime,
  nonEmpty,
  readText,
  report,
  style,
  UsageError,
  wholeNumber,
  withMemory,
} from '@hive-mind/kit';
import { oneLine } from '@hive-mind/shim-core/internal';
import type { Command } from 'commander';
import { addContinueCommand } from './continue-command.js';
import { digestLines, digestOf } from './digest.js';
import { type Sighting, sightingsOf } from './fix.js';
import { type Change, changesTo } from './why.js';

const MAX_ERROR_BYTES = 2 ** 23;

type Options = CommonOptions & { limit: number; allProjects?: boolean };

const heading = ({ created_at, host, session_id }: Change | Sighting) =>
  `${style.bold(localTime(created_at))}  ${style.dim(`${host}  ${session_id}`)}`;

/** What the change above it has said already is left out. */
function changeLines(change: Change, above: Change | undefined, path: string): string[] {
  const isSameSession = above?.session_id === change.session_id;
  return [
    ...(above ? [''] : []),
    isSameSession
      ? style.bold(localTime(change.created_at))
      : `${heading(change)}  ${oneLine(change.title ?? '')}`.trimEnd(),
    ...fields(
      [
        ['file', change.file === path ? undefined : change.file],
        ['asked', isSameSession && above?.asked === change.asked ? 'The same.' : change.asked],
        ['agent', change.reason],
        ['commit', change.commit],
        ['then', change.next_commit && `committed ${change.next_commit}`],
      ],
      '  ',
    ),
  ];
}

function sightingLines(sighting: Sighting): string[] {
  const { command, error, mended_by, lesson } = sighting;
  const outcome = mended_by ? mended_by.join('\n') || 'nothing: it was only run again' : undefined;
  return [
    '',
    heading(sighting),
    ...fields(
      [
        ['ran', command],
        ['error', error],
        [sighting.is_changed ? 'passed as' : 'passed after', outcome],
        ['a model says', lesson],
      ],
      '  ',
    ),
  ];
}

export function addHistoryCommands(
  program: Command,
  features: readonly Upkeep[],
  hosts: readonly LaunchableHost[],
): void {
  command(program, 'why', 'show the sessions that changed a file, and why')
    .argument('<path>', 'a file or a folder', nonEmpty)
    .option('--limit <n>', 'the most changes to show', wholeNumber(1000), 10)
    .action((given: string, options: Options) =>
      withMemory(features, (memory, here) => {
        const path = asStored(given, here);
        report(
          options,
          { path, changes: changesTo(memory.viewsOf(here), here, path, options.limit) },
          ({ changes }) =>
            changes.length > 0
              ? changes.flatMap((change, at) => changeLines(change, changes[at - 1], path))
              : `No stored session of ${here.key} edited ${given}.`,
        );
      }),
    );

  command(program, 'fix [error...]', 'show when an error was seen, and what mended it; it also reads stdin')
    .option('--limit <n>', 'the most to show', wholeNumber(1000), 3)
    .option('--all-projects', 'look in every project')
    .action(async (words: string[], options: Options) => {
      const error = words.join(' ') || (await readText(undefined, MAX_ERROR_BYTES));
      if (!error.trim()) throw new UsageError('Give the error, as words or on stdin.');
      return withMemory(features, (memory, here) => {
        const views = options.allProjects ? memory.allViews() : memory.viewsOf(here, { linked: true });
        report(options, sightingsOf(views, error, options.limit), ({ seen, sightings }) => {
          if (seen === 0) return 'No stored command failed with that error. `recall` searches what was said.';
          const fate = sightings.some(({ mended_by }) => mended_by)
            ? ''
            : ' Its command was not seen to pass afterwards.';
          return [`Seen ${count(seen, 'time')}.${fate}`, ...sightings.flatMap(sightingLines)];
        });
      });
    });

  command(program, 'digest', 'write up recent work in Markdown, for a stand-up')
    .option('--since <when>', 'from a date (2026-01-31) or an age (12h, 7d, 4w) on; by default 7d', dateOrAge)
    .option('--all-projects', 'of every project')
    .action(({ since = dateOrAge('7d'), ...options }: Options & { since?: number }) =>
      withMemory(features, (memory, here) =>
        report(
          options,
          options.allProjects
            ? // It is pasted elsewhere, so a folder that has since been excluded stays out, as in the wiki.
              memory.as({ kind: 'wiki' }, () => digestOf(memory.allViews(), since))
            : digestOf(memory.viewsOf(here), since),
          digestLines,
        ),
      ),
    );

  addContinueCommand(program, features, hosts);
}
