import {
  byTime,
  conditionOf,
  type Filter,
  type Hit,
  LIST,
  lookUp,
  matchingPassage,
  RECALLABLE,
  type SearchOptions,
  selectRecords,
  type View,
} from '@hive-mind/core';
import { type MemoryRecord, PERSONAL } from '@hive-mind/shim-core/internal';
import { completeQuery } from './complete-query.js';
import { sharedWords } from './shared-words.js';

/** A hit for a list: in place of its text, the passage that matched, and the words of it that did. */
export interface ListedHit extends Omit<Hit, 'content'> {
  passage: string;
  words: string[];
}

/** Each kind of frame has an index by time of its own. */
function newestFrames(views: View[], kinds: string[], filter: Filter, limit: number): MemoryRecord[] {
  const { sql = '1', params = [] } = conditionOf(filter) ?? {};
  return views
    .flatMap(({ store, projects }) =>
      kinds.flatMap((kind) =>
        selectRecords(
          store,
          `WHERE ${kind} AND f.no >> 32 IN ${LIST} AND ${sql} AND ${RECALLABLE}
           ORDER BY f.created_at DESC, f.no DESC LIMIT ?`,
          JSON.stringify(projects),
          ...params,
          limit,
        ),
      ),
    )
    .sort((a, b) => byTime(b, a))
    .slice(0, limit);
}

function listed(hit: Hit, query: string): ListedHit {
  const { content: _, ...fields } = hit;
  const passage = query.trim() ? matchingPassage(hit, query) : hit.summary;
  return { ...fields, passage, words: sharedWords(passage, query) };
}

/**
 * Search for someone who is still typing, so `query` has its last word finished. With no text, the newest frames that
 * pass the filter.
 */
export function browse(views: View[], typed: string, options: SearchOptions & { pinned?: boolean }) {
  const { pinned, limit } = options;
  const query = completeQuery(views, typed);
  const hits =
    query.trim() && !pinned
      ? lookUp(views, { key: PERSONAL }, query, options)
      : newestFrames(views, pinned ? ['f.pinned'] : ['f.pinned', 'f.pinned = 0'], options, limit)
          .filter(({ content }) => !query.trim() || sharedWords(content, query).length > 0)
          .map((record) => ({ ...record, score: 0 }));
  return { query, hits: hits.map((hit) => listed(hit, query)) };
}
