// The graph as plain data, for tools and the console.

import { foldCase, isoTime, type View } from '@hive-mind/core';
import { cognifyLazily } from './cognify.js';
import { type Entity, withNames } from './entity.js';
import { ENTITY_TYPES, type EntityType, entityId } from './findings.js';
import { Graph, type Relation } from './graph.js';
import { canonicalName } from './known-names.js';
import { type Source, sourcesAt } from './sources.js';

const CITED_FRAMES = 5;
const RELATIONS_PER_HIT = 5;
/** Clients of the reference know all of these as `technology`. */
const TECHNOLOGIES: EntityType[] = ['package', 'service', 'tool'];

export type EntitySummary = ReturnType<typeof summarizeEntity>;
export type Neighbourhood = NonNullable<ReturnType<typeof neighboursOf>>;

/** The graph, after a moment spent on the frames that it lacks. */
export function currentGraph(views: View[]): Graph {
  cognifyLazily(views);
  return new Graph(views);
}

const newestIds = (sources: Source[]) =>
  sources
    .slice(-CITED_FRAMES)
    .map(({ id }) => id)
    .reverse();

/** `mentions` is how many frames name it, and `frames` has the ids of the newest of them. */
export function summarizeEntity({ id, type, name, properties, sources }: Entity) {
  const frames = [...sources.keys()];
  const last_at = isoTime(frames.at(-1)?.at ?? 0);
  return { id, type, name, properties, mentions: sources.size, last_at, frames: newestIds(frames) };
}

export function summarizeRelation({ source, target, type, confidence, properties, refs }: Relation) {
  return {
    source_id: source.id,
    source: source.name,
    relation_type: type,
    target_id: target.id,
    target: target.name,
    confidence,
    properties,
    frames: newestIds(sourcesAt(refs)),
  };
}

/** Entities whose name holds every word of the query: an exact match first, then the most often named. */
export function searchEntities(
  views: View[],
  query: string,
  { type, limit }: { type?: EntityType; limit: number },
) {
  const fold = (text: string) => foldCase(text).trim();
  const words = fold(query).split(/\s+/);
  const isOfType = (entity: Entity) =>
    !type || entity.type === type || (type === 'technology' && TECHNOLOGIES.includes(entity.type));
  const graph = currentGraph(views);
  const exact = ENTITY_TYPES.flatMap((any) => graph.entity(entityId(any, canonicalName(query.trim()))) ?? []);
  const hits = new Set(exact.filter(isOfType));
  for (const entity of withNames(graph.entities.filter(isOfType))) {
    if (hits.size >= limit) break;
    const name = fold(entity.name);
    if (words.every((word) => name.includes(word))) hits.add(entity);
  }
  return [...hits].slice(0, limit).map((entity) => ({
    ...summarizeEntity(entity),
    relations: graph.relationsOf(entity).slice(0, RELATIONS_PER_HIT).map(summarizeRelation),
  }));
}

export function neighboursOf(views: View[], id: number, limit = 50) {
  const graph = currentGraph(views);
  const entity = graph.entity(id);
  if (!entity) return undefined;
  const neighbours = graph
    .relationsOf(entity)
    .slice(0, limit)
    .map((relation) => ({
      entity: summarizeEntity(relation.source === entity ? relation.target : relation.source),
      relation: summarizeRelation(relation),
    }));
  return { entity: summarizeEntity(entity), neighbours };
}

function tally({ entities }: Graph) {
  const entity_types: Partial<Record<EntityType, number>> = {};
  for (const { type } of entities) entity_types[type] = (entity_types[type] ?? 0) + 1;
  return { entities: entities.length, entity_types };
}

/** Of the frames that have been read so far. */
export const countEntities = (views: View[]) => tally(new Graph(views));

export const countGraph = (graph: Graph) => ({ ...tally(graph), relations: graph.relations.length });
