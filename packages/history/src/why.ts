// The sessions that changed a file: what was asked, what the agent said of it, and the commit.
import { basename } from 'node:path';
import { gitIn, LIST, namesATopic, RECALLABLE, unlessItCannotTell, type View } from '@hive-mind/core';
import { type MemoryRecord, oneLine, type Project, sentences } from '@hive-mind/shim-core/internal';
import { framesOf, quote, subjectOf } from './sessions.js';

const GIT_MS = 10_000;
const REASON_CHARS = 120;
const TELLING_SUBJECT_CHARS = 20;
const COMMIT_MARK = '\t';

export interface Change {
  id: string;
  session_id: string;
  host: string;
  created_at: string;
  title?: string;
  /** What it was called then. */
  file: string;
  asked?: string;
  /** The agent's own words. */
  reason?: string;
  /** One of that session's, which git shows to have changed the file. */
  commit?: string;
  /** Without one of those: the next that the session made. */
  next_commit?: string;
}

/** Every name that git knows the file by, and the commits that changed it, each as a hash and a subject. */
function pastOf(file: string, { checkout }: Project): { names: string[]; commits: string[] } {
  const git = checkout ? gitIn(checkout, Date.now() + GIT_MS) : () => [];
  const lines =
    unlessItCannotTell(() =>
      git('log', '--follow', '--name-only', `--format=${COMMIT_MARK}%H %s`, '--', `:(literal)${file}`),
    ) ?? [];
  return {
    names: [...new Set([file, ...lines.filter((line) => !line.startsWith(COMMIT_MARK))])],
    commits: lines.filter((line) => line.startsWith(COMMIT_MARK)).map((line) => line.trim()),
  };
}

const hashOf = (commit: string) => commit.slice(0, commit.indexOf(' '));

/** The line of a reply that names the file, if it says more than its name. */
function lineAbout(record: MemoryRecord, file: string): string | undefined {
  const naming = sentences(record.content).find(({ start, end }) => {
    const sentence = record.content.slice(start, end);
    const words = sentence.split(/[\s/`'"*()[\],:;]+/).map((word) => word.replace(/\.$/, ''));
    return words.includes(basename(file)) && oneLine(sentence).split(' ').length > 6;
  });
  if (!naming) return undefined;
  const end = `${record.content}\n`.indexOf('\n', naming.start);
  return quote({ record, start: naming.start, end }).replace(/^(?:[-*]|\d+\.) /, '');
}

/** The agent may have given it as it proposed the change. "All tests pass" gives none. */
function reasonIn(replies: MemoryRecord[], reply: MemoryRecord, file: string): string | undefined {
  const about = replies.flatMap((record) => lineAbout(record, file) ?? []).at(-1);
  return about ?? (reply.content.length >= REASON_CHARS ? quote({ record: reply, start: 0 }) : undefined);
}

function changeIn(frames: MemoryRecord[], reply: MemoryRecord, file: string, commits: string[]): Change {
  const at = frames.indexOf(reply);
  // "Yes" asks for what was said before it.
  const asking = frames
    .slice(0, at)
    .findLast((record) => (record.kind === 'prompt' || record.kind === 'plan') && namesATopic(record));
  const made = frames
    .filter(({ kind, turn }, index) => kind === 'commit' && (index > at || turn === reply.turn))
    .map(({ content }) => content);
  const isOfFile = (commit: string) =>
    commits.some((known) => known.startsWith(hashOf(commit))) ||
    // A rebase keeps the subject, but "wip" could be any commit's.
    (subjectOf(commit).length >= TELLING_SUBJECT_CHARS &&
      commits.filter((known) => subjectOf(known) === subjectOf(commit)).length === 1);
  const commit = made.find(isOfFile);
  const { id, session_id, host, created_at } = reply;
  return {
    id,
    session_id,
    host,
    created_at,
    title: frames.findLast(({ kind }) => kind === 'title')?.content,
    file,
    asked: asking && quote({ record: asking, start: 0 }),
    reason: reasonIn(
      frames.slice(asking ? frames.indexOf(asking) : at, at + 1).filter(({ kind }) => kind === 'reply'),
      reply,
      file,
    ),
    commit,
    next_commit: commit ? undefined : made[0],
  };
}

const EDITING_SESSIONS = `SELECT f.session AS no, max(f.created_at) AS at FROM sessions s JOIN frames f ON f.session = s.no, json_each(f.files) edited
  WHERE s.project IN ${LIST} AND f.files IS NOT NULL AND EXISTS (SELECT 1 FROM json_each(?) name WHERE instr('//' || edited.value || '/', name.value))
    AND ${RECALLABLE} GROUP BY f.session ORDER BY at DESC LIMIT ?`;

/** Newest first. The end of a path is enough, and a folder stands for all below it. */
export function changesTo(views: View[], project: Project, path: string, limit: number): Change[] {
  const { names, commits } = pastOf(path, project);
  // Two slashes mark the top of the checkout, from which a path that git knows is matched.
  const parts = names.map((name) => `${commits.length > 0 ? '//' : '/'}${name.replace(/^\/|\/$/g, '')}/`);
  const editedIn = ({ files = [] }: MemoryRecord) =>
    files.find((file) => parts.some((part) => `//${file}/`.includes(part)));
  return views
    .flatMap(({ store, projects }) =>
      store
        .numbers(EDITING_SESSIONS, JSON.stringify(projects), JSON.stringify(parts), limit)
        .map((no) => framesOf({ store, no })),
    )
    .flatMap((frames) =>
      frames.flatMap((record) => {
        const file = editedIn(record);
        return file ? changeIn(frames, record, file, commits) : [];
      }),
    )
    .sort((a, b) => b.created_at.localeCompare(a.created_at))
    .slice(0, limit);
}
