import { isDeepStrictEqual } from 'node:util';
import { type Memory, save, UserError } from '@hive-mind/core';
import {
  encodeNote,
  type JsonObject,
  type Note,
  type SealedFrame,
  shortHash,
} from '@hive-mind/shim-core/internal';
import type { Entity } from './entity.js';
import { type EntityType, entityId } from './findings.js';
import type { Graph } from './graph.js';
import { canonicalName } from './known-names.js';
import { currentGraph, summarizeEntity, summarizeRelation } from './queries.js';
import {
  entityNote,
  type GraphNote,
  headingOf,
  type NewRelation,
  propertiesOf,
  relationNote,
} from './saved-notes.js';

/** Who saves, and in which project. */
export type Saver = Pick<Note, 'origin' | 'author' | 'source' | 'project' | 'cwd'>;

/** A `temporary` note stays out of briefings, and is never compacted. */
function encode(saver: Saver, note: GraphNote): SealedFrame {
  const frame = encodeNote({ ...saver, ...note, importance: 'temporary' });
  // The same words may be saved again, to undo a later change.
  return { ...frame, id: shortHash(frame.id, JSON.stringify(note.labels), frame.metadata.timestamp_iso) };
}

function store(memory: Memory, frame: SealedFrame): void {
  const { reason } = save(memory, frame);
  if (reason) throw new UserError(reason);
}

/** Saves the note unless what `find` gives holds it already, so that a retry adds nothing. */
function saveOnce<Found extends { properties: JsonObject; isSaved: boolean }>(
  memory: Memory,
  frame: SealedFrame,
  find: () => Found | undefined,
  isSame: (found: Found) => boolean,
): Found {
  const known = find();
  const properties = { ...known?.properties, ...propertiesOf(frame) };
  if (known?.isSaved && isSame(known) && isDeepStrictEqual(known.properties, properties)) return known;
  store(memory, frame);
  const saved = find();
  if (!saved) throw new UserError('It is saved, but the graph is busy. Search for it in a moment.');
  return saved;
}

const ownGraph = (memory: Memory, { project }: Saver) =>
  currentGraph(memory.viewsOf(project, { personal: false }));

/** As it will be stored, since redaction may change it. */
function idOf(saver: Saver, type: EntityType, name: string): number {
  const { content } = encode(saver, entityNote(type, name));
  if (!content) throw new UserError('An entity needs a name.');
  return entityId(type, canonicalName(content));
}

/** One that has the name already takes the new type and properties. */
export function saveEntity(
  memory: Memory,
  saver: Saver,
  { type, name, properties }: { type: EntityType; name: string; properties?: JsonObject },
) {
  const id = idOf(saver, type, name);
  const frame = encode(saver, entityNote(type, name, properties));
  const find = () => ownGraph(memory, saver).entity(id);
  return summarizeEntity(saveOnce(memory, frame, find, (known) => known.type === type));
}

/** Asks for a wiki page about each topic. A saved entity always has one, so it lasts through later compilations. */
export function addConcepts(memory: Memory, saver: Saver, names: string[]): void {
  if (names.length === 0) return;
  const graph = ownGraph(memory, saver);
  for (const [id, name] of new Map(names.map((each) => [idOf(saver, 'concept', each), each]))) {
    const known = graph.entity(id);
    if (!known?.isSaved) store(memory, encode(saver, entityNote(known?.type ?? 'concept', name)));
  }
}

/** Both ends must be entities of the saver's project, or personal ones. */
export function createRelation(memory: Memory, saver: Saver, relation: NewRelation) {
  const frame = encode(saver, relationNote(relation));
  const find = () => {
    const graph = currentGraph(memory.viewsOf(saver.project));
    const source = requireEntity(graph, relation.source_id);
    const target = requireEntity(graph, relation.target_id);
    if (source === target) throw new UserError('A relation needs two different entities.');
    return graph
      .relationsOf(source)
      .find((known) => known.target === target && known.type === headingOf(frame));
  };
  return summarizeRelation(
    saveOnce(memory, frame, find, (known) => known.confidence === relation.confidence),
  );
}

function requireEntity(graph: Graph, id: number): Entity {
  const entity = graph.entity(id);
  if (!entity) throw new UserError(`No entity of this workspace has the id ${id}.`);
  return entity;
}
