import { frameRange, IN_RANGE, RECALLABLE, search, type View } from '@hive-mind/core';
import { distance } from 'fastest-levenshtein';

const LATEST_FRAMES = 3000;
const WORD = /\p{L}{4,40}/gu;

/** How often each word is in the latest frames. The index holds only stems, which nobody would type. */
function wordCounts(views: View[]): Map<string, number> {
  const query = `SELECT content FROM frames f WHERE no ${IN_RANGE} AND ${RECALLABLE} ORDER BY no DESC LIMIT ${LATEST_FRAMES}`;
  const counts = new Map<string, number>();
  for (const { store, projects } of views)
    for (const project of projects)
      for (const { content } of store.iterate<{ content: string }>(query, ...frameRange(project)))
        for (const word of content.toLowerCase().match(WORD) ?? [])
          counts.set(word, (counts.get(word) ?? 0) + 1);
  return counts;
}

/** The query with its unknown words respelt, if that would find something. */
export function nearSpelling(views: View[], query: string): string | undefined {
  const finds = (words: string) => search(views, words, { limit: 1 }).length > 0;
  if (!query.match(WORD) || finds(query)) return undefined;
  const known = [...wordCounts(views)];
  const respelt = query.replace(WORD, (word) => {
    const typed = word.toLowerCase();
    const most = typed.length > 4 ? 2 : 1;
    const [nearest] = known
      .filter(([other]) => Math.abs(other.length - typed.length) <= most)
      .map(([other, uses]) => ({ other, uses, edits: distance(typed, other) }))
      .filter(({ edits }) => edits <= most)
      .sort((a, b) => a.edits - b.edits || b.uses - a.uses);
    return nearest?.other ?? word;
  });
  return finds(respelt) ? respelt : undefined;
}
