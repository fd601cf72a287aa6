import type { View } from '@hive-mind/core';
import { type Cognified, type CognifyOptions, cognify, pendingFrames } from './cognify.js';
import { Graph } from './graph.js';
import { byProject } from './project-view.js';

export interface GraphUpdate extends Cognified {
  entitiesCreated: number;
  entitiesUpdated: number;
}

/** `cognify`, with a count of what it changed in each project. */
export function updateGraph(views: View[], options: CognifyOptions = {}): GraphUpdate {
  const changing = views
    .flatMap(byProject)
    .filter((view) => options.rescan || pendingFrames(view, options.since).length > 0);
  const census = () =>
    changing.map((view) => new Map(new Graph([view]).entities.map(({ id, refs }) => [id, refs.length])));
  const before = census();
  const update = { ...cognify(views, options), entitiesCreated: 0, entitiesUpdated: 0 };
  for (const [index, after] of census().entries()) {
    for (const [id, mentions] of after) {
      const earlier = before[index]?.get(id);
      if (earlier !== mentions) update[earlier ? 'entitiesUpdated' : 'entitiesCreated']++;
    }
  }
  return update;
}
