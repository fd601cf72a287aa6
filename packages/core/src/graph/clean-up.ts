import type { MemoryRecord, Project } from '@hive-mind/shim-core/internal';
import type { Memory, Shelf } from '../memory.js';
import { selectRecords } from '../store/frames.js';
import { LIST } from '../store/store.js';
import { forget } from '../upkeep/forget.js';
import { compileWiki } from '../wiki/compile.js';
import { cognify, countPending, GRAPHED_IN } from './cognify.js';
import { packFindings } from './findings.js';
import { Graph } from './graph.js';
import { countGraph, currentGraph } from './queries.js';
import { headingOf, IS_GRAPH_NOTE, propertiesOf } from './saved-notes.js';
import { sourcesAt } from './sources.js';

export const CLEANUP_MODES = ['audit', 'remove_noise', 'dedup', 'retire_orphans', 'wipe_all'] as const;

/** Oldest first. One that the user has pinned is theirs alone to forget. */
const removableNotes = (shelves: Shelf[]): MemoryRecord[] =>
  shelves.flatMap(({ store, projects }) =>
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
  const shelves = memory.shelvesFor(project);
  const dangling = new Set(currentGraph(shelves).dangling.map(({ id }) => id));
  return countPending(shelves) > 0 ? [] : notes.filter(({ id }) => dangling.has(id));
}

/** Their frames stay marked as read, so they stay out until those are rescanned. */
function removeNoise(shelves: Shelf[]): number {
  const graph = currentGraph(shelves);
  const related = new Set(graph.relations.flatMap(({ source, target }) => [source, target]));
  const noise = graph.entities.filter(
    (entity) => entity.places.length === 1 && !entity.isSaved && !related.has(entity),
  );
  const ids = new Set(noise.map(({ id }) => id));
  for (const { store } of shelves) {
    const places = new Set(noise.flatMap((entity) => entity.places).filter((place) => place.store === store));
    store.transaction(() => {
      for (const { place, mentions, links } of sourcesAt([...places])) {
        const findings = packFindings({ mentions: mentions.filter(({ entity }) => !ids.has(entity)), links });
        store.run('UPDATE graphed SET findings = ? WHERE frame = ?', findings, place.no);
      }
    });
  }
  return noise.length;
}

function wipe(memory: Memory, shelves: Shelf[]): object {
  cognify(shelves);
  const { entities, relations } = countGraph(new Graph(shelves));
  const clear = `UPDATE graphed SET findings = NULL WHERE frame IN (SELECT frame ${GRAPHED_IN})`;
  for (const { store, projects } of shelves) store.run(clear, JSON.stringify(projects));
  const unscrubbed = forget(memory, removableNotes(shelves));
  compileWiki(shelves, { onlyExisting: true });
  return { entities_deleted: entities, relations_deleted: relations, unscrubbed };
}

/** Only `wipe_all` removes anything that an agent saved and that still counts. */
export function cleanUpGraph(memory: Memory, project: Project, mode: (typeof CLEANUP_MODES)[number]): object {
  const shelves = memory.shelvesFor(project, { personal: false });
  const notes = removableNotes(shelves);
  const erase = (name: string, records: MemoryRecord[]) => ({
    [name]: records.length,
    unscrubbed: forget(memory, records),
  });
  switch (mode) {
    case 'audit':
      return {
        ...countGraph(currentGraph(shelves)),
        duplicates: superseded(notes).length,
        orphans: orphans(memory, project, notes).length,
        frames_pending: countPending(shelves),
      };
    case 'dedup':
      return erase('duplicates_removed', superseded(notes));
    case 'retire_orphans':
      return erase('orphans_retired', orphans(memory, project, notes));
    case 'remove_noise':
      return { entities_removed: removeNoise(shelves) };
    case 'wipe_all':
      return wipe(memory, shelves);
  }
}
