import { forget, LIST, type Memory, selectRecords, type View } from '@hive-mind/core';
import type { MemoryRecord, Project } from '@hive-mind/shim-core/internal';
import { compileWiki } from '../wiki/compile.js';
import { cognify, countPending, GRAPHED_IN } from './cognify.js';
import { packFindings } from './findings.js';
import { Graph } from './graph.js';
import { countGraph, currentGraph } from './queries.js';
import { headingOf, IS_GRAPH_NOTE, propertiesOf } from './saved-notes.js';
import { sourcesAt } from './sources.js';

export const CLEANUP_MODES = ['audit', 'remove_noise', 'dedup', 'retire_orphans', 'wipe_all'] as const;

/** Oldest first. One that the user has pinned is theirs alone to forget. */
const removableNotes = (views: View[]): MemoryRecord[] =>
  views.flatMap(({ store, projects }) =>
    selectRecords(
      store,
      `WHERE s.project IN ${LIST} AND s.id = '' AND ${IS_GRAPH_NOTE} AND NOT f.pinned ORDER BY f.created_at, f.no`,
      JSON.stringify(projects),
    ),
  );

/** Those to which later notes leave nothing to say. */
function superseded(notes: MemoryRecord[]): MemoryRecord[] {
  const later = new Map<string, Set<string>>();
  return notes.toReversed().filter((note) => {
    const subject = JSON.stringify([headingOf(note), note.labels?.entity, note.labels?.relation]);
    const [covered, names] = [later.get(subject), Object.keys(propertiesOf(note))];
    later.set(subject, new Set([...(covered ?? []), ...names]));
    return covered && names.every((name) => covered.has(name));
  });
}

function orphans(memory: Memory, project: Project, notes: MemoryRecord[]): MemoryRecord[] {
  // A relation may end at a personal entity, or at one in a frame that has not been read yet.
  const views = memory.viewsOf(project);
  const dangling = new Set(currentGraph(views).dangling.map(({ id }) => id));
  return countPending(views) > 0 ? [] : notes.filter(({ id }) => dangling.has(id));
}

/** Their frames stay marked as read, so they stay out until those are rescanned. */
function removeNoise(views: View[]): number {
  const graph = currentGraph(views);
  const related = new Set(graph.relations.flatMap(({ source, target }) => [source, target]));
  const noise = graph.entities.filter(
    (entity) => entity.refs.length === 1 && !entity.isSaved && !related.has(entity),
  );
  const ids = new Set(noise.map(({ id }) => id));
  for (const { store } of views) {
    const refs = new Set(noise.flatMap((entity) => entity.refs).filter((ref) => ref.store === store));
    store.transaction(() => {
      for (const { ref, mentions, links } of sourcesAt([...refs])) {
        const findings = packFindings({ mentions: mentions.filter(({ entity }) => !ids.has(entity)), links });
        store.run('UPDATE graphed SET findings = ? WHERE frame = ?', findings, ref.no);
      }
    });
  }
  return noise.length;
}

function wipe(memory: Memory, views: View[]): object {
  cognify(views);
  const { entities, relations } = countGraph(new Graph(views));
  const clear = `UPDATE graphed SET findings = NULL WHERE frame IN (SELECT frame ${GRAPHED_IN})`;
  for (const { store, projects } of views) store.run(clear, JSON.stringify(projects));
  const unscrubbed = forget(memory, removableNotes(views));
  compileWiki(memory, views, { onlyExisting: true });
  return { entities_deleted: entities, relations_deleted: relations, unscrubbed };
}

/** Only `wipe_all` removes anything that an agent saved and that still counts. */
export function cleanUpGraph(memory: Memory, project: Project, mode: (typeof CLEANUP_MODES)[number]): object {
  const views = memory.viewsOf(project, { personal: false });
  const notes = removableNotes(views);
  const erase = (name: string, records: MemoryRecord[]) => ({
    [name]: records.length,
    unscrubbed: forget(memory, records),
  });
  switch (mode) {
    case 'audit':
      return {
        ...countGraph(currentGraph(views)),
        duplicates: superseded(notes).length,
        orphans: orphans(memory, project, notes).length,
        frames_pending: countPending(views),
      };
    case 'dedup':
      return erase('duplicates_removed', superseded(notes));
    case 'retire_orphans':
      return erase('orphans_retired', orphans(memory, project, notes));
    case 'remove_noise':
      return { entities_removed: removeNoise(views) };
    case 'wipe_all':
      return wipe(memory, views);
  }
}
