import type { Project } from '@hive-mind/shim-core/internal';
import { newcomer } from './context/audience.js';
import { briefingQuotes } from './context/briefing.js';
import type { View } from './memory.js';
import { conditionOf } from './search/filter.js';
import { type Hit, type SearchOptions, search } from './search/search.js';

/** What commands and tools answer a query with. An empty one gets the frames of a briefing, unless it is filtered. */
export function lookUp(views: View[], project: Project, query: string, options: SearchOptions): Hit[] {
  if (query.trim() || conditionOf(options)) return search(views, query, options);
  return briefingQuotes(views, newcomer(project), options.limit).map(({ record }) => ({
    ...record,
    score: 0,
  }));
}
