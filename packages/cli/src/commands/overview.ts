import { earlierSelves, installedHosts, listRules, type Memory, mergeAdvice } from '@hive-mind/core';
import { latestSessions, storyOf } from '@hive-mind/history';
import {
  type CommonOptions,
  command,
  count,
  fields,
  report,
  style,
  withMemory,
  wrapped,
} from '@hive-mind/kit';
import { clip, localDay, oneLine, type Project } from '@hive-mind/shim-core/internal';
import type { Command } from 'commander';
import { FEATURES } from '../features.js';

const SHOWN = 5;

function overviewOf(memory: Memory, here: Project) {
  const views = memory.viewsOf(here);
  const rules = listRules(views);
  return {
    project: here.key,
    branch: here.branch,
    hosts: installedHosts(memory.dataDir).map(({ name }) => name),
    sessions: latestSessions(views, SHOWN).map((session) => storyOf(views, session)),
    rules: rules.filter(({ status }) => status === 'active'),
    advice: earlierSelves(memory, here).map(mergeAdvice),
    suggestions: rules.filter(({ status }) => status === 'suggested').length,
  };
}

function overviewLines({
  project,
  branch,
  hosts,
  sessions,
  rules,
  advice,
  suggestions,
}: ReturnType<typeof overviewOf>): string[] {
  const section = (title: string, lines: string[]) =>
    lines.length > 0 ? ['', style.bold(title), ...lines] : [];
  const open = sessions[0]?.left_open;
  const next: [string, string | undefined][] = [
    ['setup', hosts.length === 0 ? 'connect your coding agents' : undefined],
    ['harvest', hosts.length > 0 && sessions.length === 0 ? 'import earlier sessions' : undefined],
    ['rules review', suggestions > 0 ? `go through ${count(suggestions, 'suggested rule')}` : undefined],
    ['continue', sessions.length > 0 ? 'carry on the last session' : undefined],
    ['help', 'list the commands'],
  ];
  return [
    `${style.bold(project)}${branch ? `, on ${branch}` : ''}`,
    ...(sessions.length + rules.length === 0 ? ['No session or rule is stored for it yet.'] : []),
    ...advice,
    ...section(
      'Latest sessions',
      fields(
        sessions.map(({ last_at, session_id, host, title }) => [
          `${localDay(last_at)}  ${session_id.slice(0, 13)}  ${host}`,
          title,
        ]),
        '  ',
      ),
    ),
    ...section('Left open', open ? wrapped(open, '  ') : []),
    ...section(
      rules.length > SHOWN ? `Rules (${SHOWN} of ${rules.length})` : 'Rules',
      fields(
        rules.slice(0, SHOWN).map(({ text }) => ['-', clip(oneLine(text), 200)]),
        '  ',
      ),
    ),
    ...section(
      'Next',
      fields(
        next.map(([name, what]) => [`hive-mind ${name}`, what]),
        '  ',
      ),
    ),
  ];
}

export function addOverviewCommand(program: Command): void {
  command(program, 'overview', 'show this project at a glance, as hive-mind alone does').action(
    (options: CommonOptions) =>
      withMemory(FEATURES, (memory, here) => report(options, overviewOf(memory, here), overviewLines)),
  );
}
