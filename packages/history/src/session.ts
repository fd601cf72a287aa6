// A session as a whole.
import type { View } from '@hive-mind/core';
import { count, fields, localTime, style, wrapped } from '@hive-mind/kit';
import { speakerOf } from '@hive-mind/shim-core/internal';
import { type FoundSession, framesOf, quote, type Story, storyOf } from './sessions.js';

const LISTED_FILES = 8;
/** The story has these already. */
const NOT_MESSAGES = ['title', 'fact', 'commit'];

export interface WholeSession extends Story {
  messages: { id: string; created_at: string; from: string; text: string }[];
}

export function wholeSession(views: View[], session: FoundSession): WholeSession {
  const messages = framesOf(session)
    .filter(({ kind }) => !NOT_MESSAGES.includes(kind))
    .map((record) => ({
      id: record.id,
      created_at: record.created_at,
      from: speakerOf(record),
      text: quote({ record, start: 0 }),
    }));
  return { ...storyOf(views, session), messages };
}

function someOf(files: string[]): string {
  const more = files.length - LISTED_FILES;
  return files.slice(0, LISTED_FILES).join(', ') + (more > 0 ? `, and ${count(more, 'other')}` : '');
}

export function sessionLines(session: WholeSession): string[] {
  const { title, session_id, host, project, branch, summary, left_open, files, commits, messages } = session;
  return [
    style.bold(title),
    ...fields([
      ['session', `${session_id}, in ${host}`],
      ['project', branch ? `${project}, on ${branch}` : project],
      ['summary', summary && `${summary} (by a model)`],
      ['left open', left_open],
      ['edited', someOf(files)],
      ...commits.map((commit): [string, string] => ['commit', commit]),
    ]),
    ...messages.flatMap(({ id, created_at, from, text }) => [
      '',
      `${style.bold(from)}  ${style.dim(`${localTime(created_at)}  ${id}`)}`,
      ...wrapped(text, '  '),
    ]),
  ];
}
