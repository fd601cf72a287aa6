import {
  brief,
  fullSessionId,
  type InjectionStep,
  injectedReport,
  listSessions,
  newcomer,
  previewReader,
  surveyGround,
  UserError,
} from '@hive-mind/core';
import {
  type CommonOptions,
  command,
  dateOrAge,
  localTime,
  report,
  table,
  wholeNumber,
  withMemory,
} from '@hive-mind/kit';
import { clip, REASONS } from '@hive-mind/shim-core/internal';
import type { Command } from 'commander';
import { FEATURES } from '../features.js';

function stepLines({ kind, at, prompt, memories, has_news }: InjectionStep): string[] {
  const told = memories.map(
    ({ id, line, has_changed }) =>
      `  ${line ?? `- [${id}] (since ${has_changed ? 'changed' : 'forgotten'})`}`,
  );
  if (has_news) told.unshift('  News of the mesh, which the console shows.');
  const titles = {
    briefing: 'Session start',
    stop: 'A rule stopped an action',
    hint: 'A command failed',
    news: 'Between prompts',
    prompt: `> ${prompt ?? '(a prompt that is not stored)'}`,
  };
  const title = titles[kind];
  return ['', `${localTime(at)}  ${title}`, ...(told.length > 0 ? told : ['  Nothing was injected.'])];
}

export function addBrowseCommands(program: Command): void {
  command(program, 'sessions', "list this project's sessions, newest first")
    .option('--limit <n>', 'the most to show', wholeNumber(100_000), 20)
    .option('--since <when>', 'only from a date (2026-01-31) or an age (12h, 7d, 4w) on', dateOrAge)
    .option('--all-projects', 'list those of every project')
    .action((options: CommonOptions & { limit: number; since?: number; allProjects?: boolean }) =>
      withMemory(FEATURES, (memory, here) => {
        const views = options.allProjects ? memory.allViews() : memory.viewsOf(here);
        report(
          options,
          { sessions: listSessions(views, options.limit, { since: options.since }) },
          ({ sessions }) => {
            if (sessions.length === 0)
              return options.since
                ? 'No sessions since then.'
                : 'No sessions yet. `harvest` imports earlier ones.';
            const rows = sessions.map((s) => [
              localTime(s.last_at),
              s.host,
              s.session_id,
              s.frames,
              clip(s.title, 60),
            ]);
            return table([['LAST', 'HOST', 'SESSION', 'MESSAGES', 'TITLE'], ...rows]);
          },
        );
      }),
    );

  command(program, 'briefing', 'print what a new session here would be told').action(
    (options: CommonOptions) =>
      withMemory(FEATURES, (memory, here) => {
        surveyGround(memory, here);
        const audience = { ...newcomer(here), folder: process.cwd() };
        const [closed, { text = '', items = [] } = {}] = memory.as(
          previewReader(memory, audience),
          () => [memory.whyClosed(here), brief(memory, audience, memory.settings.briefing_bytes)] as const,
        );
        const why = closed ? REASONS[closed] : `There is no memory for ${here.key} yet.`;
        report(
          options,
          { text, ids: items.map(({ id }) => id) },
          () => text || `A new session would be told nothing. ${why}`,
        );
      }),
  );

  command(program, 'injected', 'print what the last session here was told, prompt by prompt')
    .option('--session <id>', 'another session')
    .action((options: CommonOptions & { session?: string }) =>
      withMemory(FEATURES, (memory, here) => {
        const views = options.session ? memory.allViews() : memory.viewsOf(here);
        const found = injectedReport(
          memory,
          views,
          options.session && fullSessionId(memory, options.session),
        );
        if (!found && options.session) throw new UserError(`No session has the id ${options.session}.`);
        report(options, found ?? { steps: [] }, () =>
          found
            ? [`Session ${found.session_id}, in ${found.host}`, ...found.steps.flatMap(stepLines)]
            : `No session has run in ${here.key}.`,
        );
      }),
    );
}
