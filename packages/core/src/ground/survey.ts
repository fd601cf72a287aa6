// Holds a project's facts against its checkout. A name is gone only if git shows that it was there when the fact was said.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { DAY_MS, PERSONAL, type Project, type Span } from '@hive-mind/shim-core/internal';
import { type Fact, Facts } from '../facts/read.js';
import type { Memory, View } from '../memory.js';
import { selectRecords } from '../store/frames.js';
import { type Git, gitIn, unlessItCannotTell } from './git.js';
import { keepSurvey, lastSurvey, type Mark } from './marks.js';
import { neverArrived } from './merges.js';
import { type Name, namesFound, namesIn } from './names.js';

const OF_EACH_KIND = 60;
const MAX_COMMITS = 3;
/** A hook does not survey a branch again within this time. */
const FRESH_MS = 600_000;
const HOOK_BUDGET_MS = 250;
const COMMAND_BUDGET_MS = 10_000;

export interface Unsettled {
  fact: Fact;
  mark: Mark;
}

function factsInForce(views: View[]): Fact[] {
  const facts = new Facts(views);
  return [
    ...facts.rules(OF_EACH_KIND),
    ...facts.latest(['note', 'decision'], OF_EACH_KIND),
    ...facts.learned(['rule', 'decision', 'lesson'], OF_EACH_KIND),
  ].filter(
    ({ id, status, record }, at, all) =>
      (status === 'active' || status === 'suggested') &&
      record.project !== PERSONAL &&
      all.findIndex((fact) => fact.id === id) === at,
  );
}

/** What a decision names is often written just after it, so the next day counts too. */
function namesOnceThere(git: Git, { record }: Fact, names: Name[]): Span[] {
  const commits = [0, DAY_MS].flatMap((later) =>
    git(
      'rev-list',
      '-1',
      `--before=${new Date(Date.parse(record.created_at) + later).toISOString()}`,
      'HEAD',
    ),
  );
  const found = [...new Set(commits)].map((commit) => namesFound(git, names, commit));
  return names
    .filter(({ text }) => found.some((had) => had.has(text)))
    .map(({ start, end }) => ({ start, end }));
}

/** The hashes of the first commits that its session made after it. */
function commitsAfter(views: View[], { record: { session_id, host, created_at } }: Fact): string[] {
  const clauses = `WHERE f.session IN (SELECT no FROM sessions WHERE id = ? AND host = ?) AND f.created_at >= ? AND +f.kind = 'commit'
    ORDER BY f.created_at LIMIT ${MAX_COMMITS}`;
  return views
    .flatMap(({ store }) => selectRecords(store, clauses, session_id, host, Date.parse(created_at)))
    .flatMap(({ content }) => /^[\da-f]{7,40}\b/.exec(content)?.[0] ?? []);
}

function survey(memory: Memory, project: Project, budgetMs: number): Unsettled[] {
  const { checkout, branch } = project;
  if (!checkout || !existsSync(join(checkout, '.git'))) return [];
  const views = memory.viewsOf(project, { personal: false });
  const git = gitIn(checkout, Date.now() + budgetMs);
  const last = lastSurvey(memory.dataDir, project)?.marks ?? {};
  const named = new Map(factsInForce(views).map((fact) => [fact, namesIn(fact)]));
  if (named.size === 0) return [];
  const allNames = [...named.values()].flat();
  // A sparse checkout lacks files that its branch has.
  const isSparse = () =>
    allNames.length > 0 && git('config', '--bool', 'core.sparseCheckout').includes('true');
  const present = unlessItCannotTell(() => (isSparse() ? undefined : namesFound(git, allNames)));
  const stranded = new Map<string, boolean>();
  const isStranded = (hash: string) =>
    stranded.get(hash) ?? stranded.set(hash, neverArrived(git, hash)).get(hash);

  const found = [...named].map(([fact, names]): Unsettled => {
    const earlier = last[fact.id];
    const absent = names.filter(
      ({ text }) => present?.has(text) === false && !existsSync(join(checkout, text)),
    );
    const had =
      earlier?.had ??
      (absent.length > 0 ? unlessItCannotTell(() => namesOnceThere(git, fact, names)) : undefined);
    const gone = had?.filter(({ start }) => absent.some((name) => name.start === start)) ?? [];
    const commits = fact.kind.endsWith('decision') ? commitsAfter(views, fact) : [];
    const isUnmerged = commits.length > 0 && unlessItCannotTell(() => commits.every(isStranded));
    // What git had no time for stays as it was last found.
    if (earlier && (!present || isUnmerged === undefined)) return { fact, mark: earlier };
    const isSettled = Date.parse(fact.record.created_at) < Date.now() - DAY_MS;
    const mark = { frame: fact.record.id, start: fact.start, had: isSettled ? had : undefined };
    return {
      fact,
      mark:
        gone.length > 0 || isUnmerged
          ? { ...mark, gone, isUnmerged, since: earlier?.since ?? Date.now() }
          : mark,
    };
  });
  const kept = found.filter(({ mark }) => mark.had || mark.since).map(({ fact, mark }) => [fact.id, mark]);
  keepSurvey(memory.dataDir, checkout, { at: Date.now(), branch, marks: Object.fromEntries(kept) });
  return found.filter(({ mark }) => mark.since);
}

/** The facts whose ground has moved, as of now. */
export const surveyGround = (memory: Memory, project: Project): Unsettled[] =>
  survey(memory, project, COMMAND_BUDGET_MS);

/** What it has no time for goes unmarked. */
export function surveyInPassing(memory: Memory, project: Project): void {
  const age = Date.now() - (lastSurvey(memory.dataDir, project)?.at ?? 0);
  if (age < 0 || age > FRESH_MS) survey(memory, project, HOOK_BUDGET_MS);
}
