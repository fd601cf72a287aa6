// How often a trigger would have fired, had it been there all along.
import { LIST, type View } from '@hive-mind/core';
import type { Action, Trigger } from '@hive-mind/shim-core/internal';
import { matcherFor, needlesOf } from './matching.js';

const EXAMPLES = 3;

export interface PastMatches {
  /** Of the commands and edits that are stored. A turn keeps each once. */
  actions: number;
  sessions: number;
  /** The latest. */
  examples: string[];
}

interface Done {
  session: number;
  cwd: string;
  root: string | null;
  files: string | null;
  commands: string | null;
}

const DONE = `SELECT f.session, f.cwd, p.root, f.files, f.commands FROM sessions s JOIN projects p ON p.no = s.project JOIN frames f ON f.session = s.no
  WHERE s.project IN ${LIST} AND f.kind = 'reply' AND (f.files IS NOT NULL OR f.commands IS NOT NULL) ORDER BY f.created_at DESC`;

export function pastMatches(views: View[], trigger: Trigger): PastMatches {
  const needles = needlesOf(trigger);
  const mayMatch = (text: string) =>
    needles.some((all) => all.every((needle) => text.toLowerCase().includes(needle)));
  const [sessions, found] = [new Set<string>(), [] as string[]];
  for (const { store, projects } of views) {
    for (const { session, cwd, root, files, commands } of store.iterate<Done>(
      DONE,
      JSON.stringify(projects),
    )) {
      // An edited file is stored from the top of its checkout.
      const checkout = root ?? cwd;
      const fires = (action: Action, from: string) => matcherFor(action, { cwd: from, checkout })(trigger);
      const matched = [
        ...listIn(files).filter((file) => fires({ files: [file] }, checkout)),
        ...listIn(commands).filter(
          (command) => mayMatch(`${cwd} ${command}`) && fires({ command }, cwd || checkout),
        ),
      ];
      if (matched.length > 0) sessions.add(`${store.path} ${session}`);
      found.push(...matched);
    }
  }
  return { actions: found.length, sessions: sessions.size, examples: [...new Set(found)].slice(0, EXAMPLES) };
}

const listIn = (json: string | null): string[] => JSON.parse(json ?? '[]');
