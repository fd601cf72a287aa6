// What an agent adds to the graph is a note. So it is redacted, exported, moved and forgotten as any frame is.

import { RARE_KIND } from '@hive-mind/core';
import { type JsonObject, type Labels, type MemoryRecord, oneLine } from '@hive-mind/shim-core/internal';
import { ENTITY_TYPES, type EntityType, entityId, type Findings } from './findings.js';
import { canonicalName } from './known-names.js';

export interface GraphNote {
  kind: 'entity' | 'relation';
  text: string;
  labels: Labels;
}

export interface NewRelation {
  source_id: number;
  target_id: number;
  relation_type: string;
  confidence: number;
  properties?: JsonObject;
}

const withProperties = (heading: string, properties: JsonObject = {}) =>
  [
    heading,
    ...Object.entries(properties).map(
      ([name, value]) => `${oneLine(name).replaceAll(': ', ' ')}: ${JSON.stringify(value)}`,
    ),
  ].join('\n');

export const entityNote = (type: EntityType, name: string, properties?: JsonObject): GraphNote => ({
  kind: 'entity',
  text: withProperties(oneLine(name), properties),
  labels: { entity: type },
});

/** It names neither end, since a name must go when the last frame that said it does. */
export const relationNote = ({ source_id, target_id, confidence, ...relation }: NewRelation): GraphNote => ({
  kind: 'relation',
  text: withProperties(oneLine(relation.relation_type), relation.properties),
  // In base 36, which redaction cannot take for a card number.
  labels: { relation: `${source_id.toString(36)} ${target_id.toString(36)}`, confidence: String(confidence) },
});

/** An entity's name, or a relation's type. */
export const headingOf = ({ content }: Pick<MemoryRecord, 'content'>): string =>
  content.split('\n', 1)[0] as string;

export function propertiesOf({ content }: Pick<MemoryRecord, 'content'>): JsonObject {
  const entries = [...content.matchAll(/\n(.*?): (.*)/g)].map(([, name, value = '']) => {
    try {
      return [name, JSON.parse(value)];
    } catch {
      // Redaction has been at it.
      return [name, value];
    }
  });
  return Object.fromEntries(entries);
}

export const IS_GRAPH_NOTE = `${RARE_KIND} IN ('entity', 'relation')`;

export function savedFindings(note: Pick<MemoryRecord, 'kind' | 'content' | 'labels'>): Findings | undefined {
  if (note.kind !== 'entity' && note.kind !== 'relation') return undefined;
  const type = ENTITY_TYPES.find((known) => known === note.labels?.entity);
  if (type) {
    const name = headingOf(note);
    const entity = entityId(type, canonicalName(name));
    return { mentions: [{ entity, type, manner: 'saved', start: 0, end: name.length }], links: [] };
  }
  const [source, target] = note.labels?.relation?.split(' ').map((id) => Number.parseInt(id, 36)) ?? [];
  return source && target ? { mentions: [], links: [{ source, target, type: 'saved' }] } : undefined;
}
