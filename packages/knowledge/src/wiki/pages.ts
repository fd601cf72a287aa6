// Pages are made from the store when they are asked for, so a reader needs no compiled files and sees no stale ones.

import type { Memory } from '@hive-mind/core';
import { mergedKey, type Project } from '@hive-mind/shim-core/internal';
import { currentGraph } from '../graph/queries.js';
import { entityPage } from './entity-page.js';
import { healthOf, healthPage } from './health.js';
import { indexPage, projectPage } from './project-page.js';
import { Wiki } from './wiki.js';

export const PAGE_TYPES = ['entity', 'concept', 'synthesis', 'index', 'health'] as const;

export interface PageSummary {
  slug: string;
  type: (typeof PAGE_TYPES)[number];
  name: string;
  entity_id?: number;
}

export interface Page extends PageSummary {
  markdown: string;
}

type UnwrittenPage = PageSummary & { write(): string[] };

export function pagesOf(wiki: Wiki): UnwrittenPage[] {
  return [
    { slug: 'project', type: 'synthesis', name: wiki.name, write: () => projectPage(wiki) },
    { slug: 'index', type: 'index', name: `Index of ${wiki.name}`, write: () => indexPage(wiki) },
    { slug: 'health', type: 'health', name: `Health of ${wiki.name}`, write: () => healthPage(wiki) },
    ...[...wiki.slugs].map(
      ([entity, slug]): UnwrittenPage => ({
        slug,
        type: entity.type === 'concept' ? 'concept' : 'entity',
        name: entity.name,
        entity_id: entity.id,
        write: () => entityPage(wiki, entity),
      }),
    ),
  ];
}

export const written = ({ write, ...page }: UnwrittenPage): Page => ({
  ...page,
  markdown: `${write().join('\n\n')}\n`,
});
const summaryOf = ({ write: _, ...page }: UnwrittenPage): PageSummary => page;

/** A project's own frames: personal ones have a wiki of their own. */
function wikiOf(memory: Memory, project: Project): Wiki {
  const views = memory.viewsOf(project, { personal: false });
  return new Wiki(mergedKey(memory.settings, project.key), views, currentGraph(views));
}

export const listPages = (memory: Memory, project: Project): PageSummary[] =>
  pagesOf(wikiOf(memory, project)).map(summaryOf);

/** By its slug, its file's name or its title. */
export function readPage(memory: Memory, project: Project, wanted: string): Page | undefined {
  const pages = pagesOf(wikiOf(memory, project));
  const page =
    pages.find(({ slug }) => slug === wanted.replace(/\.md$/, '')) ??
    pages.find(({ name }) => name.toLowerCase() === wanted.toLowerCase());
  return page && written(page);
}

/** The pages that hold every word of the query, those with them in the title first. */
export function searchPages(
  memory: Memory,
  project: Project,
  query: string,
  type?: PageSummary['type'],
): PageSummary[] {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const matches = (text: string) => words.every((word) => text.toLowerCase().includes(word));
  const pages = pagesOf(wikiOf(memory, project)).filter((page) => !type || page.type === type);
  const inText = pages.filter(
    (page) => !matches(page.name) && matches(written(page).markdown.replace(/\\(.)/g, '$1')),
  );
  return [...pages.filter(({ name }) => matches(name)), ...inText].map(summaryOf);
}

export const wikiHealth = (memory: Memory, project: Project) => healthOf(wikiOf(memory, project));
