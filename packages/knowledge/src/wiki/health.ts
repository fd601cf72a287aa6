import { isRule, LIST, READABLE } from '@hive-mind/core';
import { count } from '@hive-mind/kit';
import { DAY_MS, localDay, summarize } from '@hive-mind/shim-core/internal';
import { countPending } from '../graph/cognify.js';
import { countGraph } from '../graph/queries.js';
import { nameOf } from './lines.js';
import { code, section, text } from './markdown.js';
import type { Wiki } from './wiki.js';

/** Counted back from the project's last frame, so a project at rest does not go stale. */
const STALE_DAYS = 90;
const MAX_PER_KIND = 20;
const GIST_CHARS = 110;

const gist = (words: string) => `“${text(summarize(words, GIST_CHARS))}”`;

export interface WikiIssue {
  kind: 'unread' | 'inferred_reversal' | 'outdated' | 'stale' | 'orphan';
  /** In Markdown. */
  message: string;
  frames: string[];
}

const HEADINGS: Record<WikiIssue['kind'], string> = {
  unread: 'Not read yet',
  inferred_reversal: 'Reversals to check',
  outdated: 'Pages that may be out of date',
  stale: `Not named for ${STALE_DAYS} days`,
  orphan: 'Saved relations that have lost an end',
};

function totalsOf({ views }: Wiki): { frames: number; last: number } {
  const totals = views.flatMap(({ store, projects }) =>
    store.all<{ frames: number; last: number }>(
      `SELECT count(*) AS frames, coalesce(max(f.created_at), 0) AS last FROM sessions s JOIN frames f ON f.session = s.no
       WHERE s.project IN ${LIST} AND ${READABLE}`,
      JSON.stringify(projects),
    ),
  );
  return {
    frames: totals.reduce((sum, { frames }) => sum + frames, 0),
    last: Math.max(...totals.map(({ last }) => last)),
  };
}

export function issuesOf(wiki: Wiki): WikiIssue[] {
  const { views, graph, settled } = wiki;
  const staleBefore = totalsOf(wiki).last - STALE_DAYS * DAY_MS;
  const pending = countPending(views);
  const latest = [...wiki.slugs.keys()].flatMap((entity) =>
    [...entity.sources.keys()]
      .slice(-1)
      .map(({ id, at, ref }) => ({ name: nameOf(wiki, entity), id, at, ref })),
  );

  const found: Record<WikiIssue['kind'], [message: string, ...frames: string[]][]> = {
    unread:
      pending > 0 ? [[`The graph lacks ${count(pending, 'memory', 'memories')}. Run \`cognify\`.`]] : [],
    inferred_reversal: settled.inForce
      .filter(({ record }) => record.kind !== 'correction')
      .flatMap((later) => later.history.map((old) => ({ later, old })))
      .slice(0, MAX_PER_KIND)
      .map(({ later, old }) => [
        `${gist(later.text)} is taken to replace ${gist(old.text)}`,
        later.record.id,
        old.record.id,
      ]),
    outdated: latest
      .filter(({ ref }) => graph.isReplaced(ref))
      .map(({ name, id }) => [`The last memory to name ${name} has been corrected or replaced.`, id]),
    stale: latest
      .filter(({ at }) => at < staleBefore)
      .map(({ name, id, at }) => [`${name} was last named on ${localDay(at)}.`, id]),
    orphan: graph.dangling.map(({ id }) => ['One of its ends is not in this project.', id]),
  };
  return Object.entries(found).flatMap(([kind, issues]) =>
    issues.slice(0, MAX_PER_KIND).map(([message, ...frames]) => ({ kind, message, frames }) as WikiIssue),
  );
}

export function healthOf(wiki: Wiki) {
  const { inForce } = wiki.settled;
  const rules = inForce.filter(isRule).length;
  return {
    frames: totalsOf(wiki).frames,
    frames_pending: countPending(wiki.views),
    ...countGraph(wiki.graph),
    rules,
    decisions: inForce.length - rules,
    issues: issuesOf(wiki),
  };
}

export function healthPage(wiki: Wiki): string[] {
  const { frames, entities, relations, rules, decisions, issues } = healthOf(wiki);
  const line = ({ message, frames: ids }: WikiIssue) =>
    `- ${message}${ids.length > 0 ? ` (${ids.map(code).join(', ')})` : ''}`;
  return [
    `# Health of ${text(wiki.name)}`,
    `${wiki.link('project', wiki.name)} has ${count(frames, 'memory', 'memories')}, ${count(rules, 'rule')} and ${count(decisions, 'decision or note', 'decisions and notes')} in force. Its graph has ${count(entities, 'entity', 'entities')} and ${count(relations, 'relation')}.`,
    'Rules and decisions come only from your own words, so some are missed. `remember <text>` adds one, and `correct <id> <text>` puts one right.',
    ...Object.entries(HEADINGS).flatMap(([kind, heading]) =>
      section(heading, issues.filter((issue) => issue.kind === kind).map(line)),
    ),
  ];
}
