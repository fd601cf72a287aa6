import type { Project } from '@hive-mind/shim-core/internal';
import { newcomer } from './context/audience.js';
import { briefingGroups } from './context/briefing.js';
import type { Quote } from './context/compose.js';
import { periodAskedAbout, workDuring } from './context/periods.js';
import type { View } from './memory.js';
import { conditionOf } from './search/filter.js';
import { type Hit, type SearchOptions, search } from './search/search.js';

const asHits = (groups: Quote[][], limit: number): Hit[] =>
  [...new Map(groups.flat().map(({ record }) => [record.id, { ...record, score: 0 }])).values()].slice(
    0,
    limit,
  );

/** What commands and tools answer a query with. An empty one gets the frames of a briefing, unless it is filtered. */
export function lookUp(views: View[], project: Project, query: string, options: SearchOptions): Hit[] {
  const audience = newcomer(project);
  if (conditionOf(options)) return search(views, query, options);
  if (!query.trim()) return asHits(briefingGroups(views, audience, options.limit).groups, options.limit);
  const period = periodAskedAbout(views, query);
  return period ? asHits(workDuring(views, audience, period), options.limit) : search(views, query, options);
}
