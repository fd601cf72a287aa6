import { findProject, UserError } from '@hive-mind/core';
import { listPages, neighboursOf, readPage } from '@hive-mind/knowledge';
import { limit, name, reader, wholeNumber } from './endpoint.js';

export const wikiReads = {
  pages: reader({ project: name }, (memory, { project }) => ({
    pages: listPages(memory, findProject(memory, project)),
  })),

  page: reader({ project: name, slug: name }, (memory, { project, slug }) => {
    const page = readPage(memory, findProject(memory, project), slug);
    if (!page) throw new UserError(`This project has no page "${slug}".`);
    return page;
  }),

  neighbours: reader({ project: name, id: wholeNumber, limit: limit(14, 200) }, (memory, input) => {
    const { key } = findProject(memory, input.project);
    const found = neighboursOf(memory.allViews(key), input.id, input.limit);
    if (!found) throw new UserError('No memory of this project names that any longer.');
    return found;
  }),
};
