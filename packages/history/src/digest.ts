// A period's work, as Markdown.
import type { View } from '@hive-mind/core';
import { count } from '@hive-mind/kit';
import { localDay } from '@hive-mind/shim-core/internal';
import { latestSessions, type Story, storyOf, subjectOf } from './sessions.js';

const MAX_SESSIONS = 200;
const LISTED_COMMITS = 5;

export interface Digest {
  since: string;
  /** Oldest first. */
  sessions: Story[];
  /** Earlier sessions of the period were left out. */
  is_cut: boolean;
}

export function digestOf(views: View[], since: number, limit = MAX_SESSIONS): Digest {
  const found = latestSessions(views, limit + 1, since);
  const sessions = found
    .slice(0, limit)
    .map((session) => storyOf(views, session, since))
    .filter(({ asked, summary, files, commits }) => asked || summary || files.length + commits.length > 0);
  return { since: new Date(since).toISOString(), sessions: sessions.reverse(), is_cut: found.length > limit };
}

/** Outside a span of code, nothing in a quotation may become a link, an image or a tag. */
const asText = (text: string) =>
  text.replace(/(?<!`)`[^`]+`(?!`)|[\\`*[\]<>]/g, (found) => (found.length > 1 ? found : `\\${found}`));

/** Commits say best what was done. Without any, the session's last word does. */
function storyLines({ title, branch, summary, outcome, commits }: Story): string[] {
  const subjects = [...new Set(commits.map(subjectOf))];
  const more = subjects.length - LISTED_COMMITS;
  const done = summary
    ? [summary]
    : subjects.length > 0
      ? [...subjects.slice(0, LISTED_COMMITS), ...(more > 0 ? [`and ${count(more, 'more commit')}`] : [])]
      : [outcome ?? ''];
  return [
    `- **${asText(title)}**${branch && !/^(?:main|master|HEAD)$/.test(branch) ? ` (${asText(branch)})` : ''}`,
    ...done.filter(Boolean).map((line) => `  - ${asText(line)}`),
  ];
}

const valuesOf = <Item>(items: Item[], pick: (item: Item) => string) => [...new Set(items.map(pick))];
const dayOf = ({ last_at }: Story) =>
  new Date(last_at).toLocaleDateString('en-GB', { weekday: 'long', day: 'numeric', month: 'long' });

export function digestLines({ since, sessions, is_cut }: Digest): string[] {
  if (sessions.length === 0) return [`No work is stored since ${localDay(since)}.`];
  const projects = valuesOf(sessions, ({ project }) => project).flatMap((project) => {
    const own = sessions.filter((story) => story.project === project);
    const totals = [
      count(own.length, 'session'),
      count(own.flatMap(({ commits }) => commits).length, 'commit'),
      `${count(new Set(own.flatMap(({ files }) => files)).size, 'file')} edited`,
    ];
    const days = valuesOf(own, dayOf).flatMap((day) => [
      '',
      `### ${day}`,
      '',
      ...own.filter((story) => dayOf(story) === day).flatMap(storyLines),
    ]);
    const open = own.at(-1)?.left_open;
    return [
      '',
      `## ${asText(project)}`,
      '',
      `${totals.join(', ')}.`,
      ...days,
      ...(open ? ['', `Left open: ${asText(open)}`] : []),
    ];
  });
  return [
    `# Work since ${localDay(since)}`,
    ...(is_cut ? ['', 'There was too much to list. These are the latest sessions.'] : []),
    ...projects,
  ];
}
