// What the sync commands print for people.

import { count, localTime, memories, table } from '@hive-mind/kit';
import type { Reason } from '@hive-mind/shim-core/internal';
import type { SyncResult, Tally } from '../exchange.js';
import type { ProjectScope } from '../projects.js';
import type { Connected } from '../setup.js';
import type { SyncStatus } from '../status.js';

const TLS_NOTES: Record<Connected['tls'], string> = {
  'verify-full': 'verified TLS',
  'verify-ca': 'TLS, with its authority verified but not its name',
  require: 'TLS, not verified',
  prefer: 'TLS if it is offered, not verified',
  disable: 'no TLS',
};

const STAYS_BECAUSE: Partial<Record<Reason, string>> = {
  excluded: 'excluded',
  'not listed': 'not among those of `sync only`',
  'folder excluded': 'left out by the "exclude" or "allow" setting',
  'limited to hosts': 'limited by "project_hosts", which other machines would not know',
  'no remote': 'no git remote',
};

export function scopeLines(projects: ProjectScope[]): string[] {
  const section = (heading: string, leaves: boolean) => {
    const rows = projects
      .filter((project) => project.leaves === leaves)
      .map(({ project, frames, reason }) => [
        `  ${project}`,
        memories(frames),
        reason ? (STAYS_BECAUSE[reason] ?? reason) : '',
      ]);
    return rows.length > 0 ? [heading, ...table(rows)] : [];
  };
  return [...section('These leave this machine:', true), ...section('These stay here:', false)];
}

export function connectedLines({ server, tls, machine, projects, only, background }: Connected): string[] {
  return [
    `Connected to ${server} (${TLS_NOTES[tls]}). This machine is "${machine}".`,
    '',
    ...scopeLines(projects),
    ...(only ? [] : ['Any project that has a git remote later will leave too.']),
    '',
    "Nothing has been sent yet. The server's operator will be able to read all that is.",
    'Change the list with `sync exclude`, `sync include` or `sync only`, then run `sync`.',
    background
      ? '"sync_after_session" is on, so the next turn of an agent will start a sync by itself.'
      : 'To sync in the background as you work: `config set sync_after_session true`.',
  ];
}

function tallyText({ frames, pins, removals }: Tally): string {
  const parts = [
    frames && memories(frames),
    pins && count(pins, 'pin'),
    removals && count(removals, 'removal'),
  ];
  return parts.filter(Boolean).join(', ') || 'nothing';
}

export const unscrubbedLines = (paths: string[] = []): string[] =>
  paths.length > 0 ? ['These files may still hold text that another machine forgot:', ...paths] : [];

export function resultLines({ pushed, pulled, skipped, restored }: SyncResult): string[] {
  return [
    ...(restored
      ? ['The server is new, or was restored from a backup, so everything was compared again.']
      : []),
    `Sent ${tallyText(pushed)}. Received ${tallyText(pulled)}.`,
    ...(skipped > 0 ? [`Skipped ${count(skipped, 'entry', 'entries')} that did not pass the checks.`] : []),
  ];
}

export function statusLines(status: SyncStatus): string[] {
  const { to_push, to_push_since, to_pull, synced_at, machines = [], left_on_server = [] } = status;
  const others = machines.filter(({ name }) => name !== status.machine);
  return [
    ...table([
      ['Server', `${status.server} (${TLS_NOTES[status.tls]})`],
      ['This machine', status.machine ?? 'not named yet'],
      [
        'Last sync',
        `${synced_at ? localTime(synced_at) : 'never'}${status.running ? '; one is running' : ''}`,
      ],
      ['Background', status.background ? 'on' : 'off'],
      ['To send', `${count(to_push, 'change')}${to_push_since ? `, since ${localTime(to_push_since)}` : ''}`],
      [
        'To receive',
        to_pull === undefined
          ? 'unknown'
          : `${to_pull && status.from_start ? 'up to ' : ''}${count(to_pull, 'change')}`,
      ],
      ...others.map(({ name, synced_at: at, behind }, index) => [
        index === 0 ? 'Other machines' : '',
        at
          ? `${name}: synced ${localTime(at)}, ${behind > 0 ? 'behind' : 'up to date'}`
          : `${name}: never synced`,
      ]),
    ]),
    '',
    ...scopeLines(status.projects),
    ...left_on_server.map(
      (project) =>
        `Warning: the server still has ${project}. \`sync exclude ${project} --delete\` removes it.`,
    ),
    ...unscrubbedLines(status.unscrubbed),
    ...(status.failing_since
      ? [`Problem: failing since ${localTime(status.failing_since)}: ${status.error}`]
      : []),
    ...(status.unreachable && status.unreachable !== status.error ? [`Problem: ${status.unreachable}`] : []),
  ];
}
