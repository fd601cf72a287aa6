import type { Health, HostHealth, Spending } from '@hive-mind/core';
import { count, localTime, memories, table } from './format.js';

function hostRows({ host, last_capture, last_run, errors }: HostHealth): string[][] {
  // The message may have been imported, so it is no sign that the hooks work.
  const latest = last_capture ? `latest message ${localTime(last_capture)}` : 'nothing captured yet';
  return [
    [host, last_run ? `${latest}; hooks last ran ${localTime(last_run)}` : latest],
    ...errors.map((error) => [
      '',
      `${count(error.count, 'error')} from ${localTime(error.since)} to ${localTime(error.last_at)}: ${error.message}`,
    ]),
  ];
}

export function spendingLine({ tokens, tokens_today, daily_budget }: Spending): string {
  const budget =
    daily_budget === undefined ? '' : `; in the background, up to ${count(daily_budget, 'token')} a day`;
  return `${count(tokens_today, 'token')} today, ${count(tokens, 'token')} in all${budget}`;
}

export function healthLines(health: Health): string[] {
  const { waiting, waiting_since, set_aside } = health.spool;
  const since = waiting_since ? ` since ${localTime(waiting_since)}` : '';
  const { frames, projects } = health;
  const stored = frames === null ? 'unknown' : `${memories(frames)} in ${count(projects ?? 0, 'project')}`;
  return [
    ...table([
      ['Data folder', health.data_dir],
      ['Memory', `${stored}${health.paused ? '; paused until `resume`' : ''}`],
      ['Spool', `${waiting} waiting${since}, ${set_aside} set aside`],
      ...health.hosts.flatMap(hostRows),
      ...(health.learning ? [['Learning', spendingLine(health.learning)]] : []),
    ]),
    ...health.problems.map((problem) => `Problem: ${problem}`),
    ...health.warnings.map((warning) => `Warning: ${warning}`),
  ];
}
