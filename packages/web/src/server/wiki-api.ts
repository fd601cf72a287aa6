import { listPages, neighboursOf, readPage } from '@hive-mind/knowledge';
import { Gone, limit, name, reader, wholeNumber } from './endpoint.js';
import { projectNamed } from './projects.js';

export const wikiReads = {
  pages: reader({ project: name }, (memory, { project }) => ({
    pages: listPages(memory, projectNamed(memory, project)),
  })),

  page: reader({ project: name, slug: name }, (memory, { project, slug }) => {
    const page = readPage(memory, projectNamed(memory, project), slug);
    if (!page) throw new Gone('There is no such page. What it was about may have been forgotten.');
    return page;
  }),

  neighbours: reader({ project: name, id: wholeNumber, limit: limit(14, 200) }, (memory, input) => {
    const { key } = projectNamed(memory, input.project);
    const found = neighboursOf(memory.allViews(key), input.id, input.limit);
    if (!found) throw new Gone('No memory of this project names that any longer.');
    return found;
  }),
};
