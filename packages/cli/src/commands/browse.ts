import {
  brief,
  type InjectionStep,
  injectedReport,
  listSessions,
  newcomer,
  UserError,
} from '@hive-mind/core';
import {
  type CommonOptions,
  command,
  localTime,
  report,
  table,
  wholeNumber,
  withMemory,
} from '@hive-mind/kit';
import { clip, isFolderAllowed, isSwitchedOff } from '@hive-mind/shim-core/internal';
import type { Command } from 'commander';

function stepLines({ kind, at, prompt, memories }: InjectionStep): string[] {
  const told = memories.map(({ id, line }) => `  ${line ?? `- [${id}] (since forgotten)`}`);
  const title = kind === 'briefing' ? 'Session start' : `> ${prompt ?? '(a prompt that is not stored)'}`;
  return ['', `${localTime(at)}  ${title}`, ...(told.length > 0 ? told : ['  Nothing was injected.'])];
}

export function addBrowseCommands(program: Command): void {
  command(program, 'sessions', "list this project's sessions, newest first")
    .option('--limit <n>', 'the most to show', wholeNumber(100_000), 20)
    .option('--all-projects', 'list those of every project')
    .action((options: CommonOptions & { limit: number; allProjects?: boolean }) =>
      withMemory((memory, here) => {
        const shelves = options.allProjects ? memory.allShelves() : memory.shelvesFor(here);
        report(options, { sessions: listSessions(shelves, options.limit) }, ({ sessions }) => {
          if (sessions.length === 0) return 'No sessions yet. `harvest` imports earlier ones.';
          const rows = sessions.map((s) => [
            localTime(s.last_at),
            s.host,
            s.session_id,
            s.frames,
            clip(s.title, 60),
          ]);
          return table([['LAST', 'HOST', 'SESSION', 'MESSAGES', 'BEGAN WITH'], ...rows]);
        });
      }),
    );

  command(program, 'briefing', 'print what a new session here would be told').action(
    (options: CommonOptions) =>
      withMemory((memory, here) => {
        const { settings } = memory;
        const isOn =
          settings.inject && !isSwitchedOff(settings) && isFolderAllowed(settings, process.cwd(), here);
        const { text = '', items = [] } =
          (isOn && brief(memory, newcomer(here), settings.briefing_bytes)) || {};
        const why = isOn ? `there is no memory for ${here.key} yet` : 'injection is paused or off here';
        report(
          options,
          { text, ids: items.map(({ id }) => id) },
          () => text || `A new session would be told nothing: ${why}.`,
        );
      }),
  );

  command(program, 'injected', 'print what the last session here was told, prompt by prompt')
    .option('--session <id>', 'another session')
    .action((options: CommonOptions & { session?: string }) =>
      withMemory((memory, here) => {
        const shelves = options.session ? memory.allShelves() : memory.shelvesFor(here);
        const found = injectedReport(memory, shelves, options.session);
        if (!found && options.session) throw new UserError(`No session has the id ${options.session}.`);
        report(options, found ?? { steps: [] }, () =>
          found
            ? [`Session ${found.session_id}, in ${found.host}`, ...found.steps.flatMap(stepLines)]
            : `No session has run in ${here.key}.`,
        );
      }),
    );
}
