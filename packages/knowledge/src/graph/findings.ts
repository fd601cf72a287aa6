import { type MemoryRecord, type Span, shortHash } from '@hive-mind/shim-core/internal';

/** Stored as an index into this list, so it may only grow. Text yields the first seven; agents can save any. */
export const ENTITY_TYPES = [
  'file',
  'symbol',
  'package',
  'service',
  'tool',
  'technology',
  'person',
  'project',
  'concept',
  'organization',
  'location',
  'event',
] as const;
export type EntityType = (typeof ENTITY_TYPES)[number];

/**
 * Stored in the same way, so `replaces` and `chosen_over` keep their places although no text yields them. A relation that
 * an agent `saved` has its own type in its note.
 */
export const RELATION_TYPES = [
  'saved',
  'defined_in',
  'uses',
  'replaces',
  'chosen_over',
  'changed_with',
  'mentioned_with',
] as const;
export type RelationType = (typeof RELATION_TYPES)[number];

/** How a frame comes to name an entity. */
const MANNERS = ['said', 'edited', 'saved'] as const;

/** An entity's name, as a span of `graphText`. */
export interface Mention extends Span {
  entity: number;
  type: EntityType;
  manner: (typeof MANNERS)[number];
}

export interface Link {
  source: number;
  target: number;
  type: RelationType;
}

/** What one frame adds to the graph. */
export interface Findings {
  mentions: Mention[];
  links: Link[];
}

/** A frame's message, then a line for each file that it edited and each command that it ran. */
export const graphText = ({ content, files, commands }: GraphedText): string =>
  [content, ...(files ?? []), ...(commands ?? [])].join('\n');

export type GraphedText = Pick<MemoryRecord, 'content' | 'files' | 'commands'>;

/** Derived from the name, so it outlives a rescan, a move and a repair. Only code is case-sensitive. */
export function entityId(type: EntityType, name: string): number {
  const isCode = type === 'file' || type === 'symbol';
  const key = name.normalize('NFKC').replace(/^\.\/|\(\)$/g, '');
  const hash = isCode ? shortHash(type, key) : shortHash(String(type === 'person'), key.toLowerCase());
  return [...hash].reduce((id, digit) => (id * 36 + Number.parseInt(digit, 36)) % 2 ** 47, 0);
}

const MENTION_FIELDS = 5;
const LINK_FIELDS = 3;

/** Two lines of numbers, mentions and then links, so that SQL can give either without parsing. */
export function packFindings({ mentions, links }: Findings): string | null {
  if (mentions.length + links.length === 0) return null;
  return [
    mentions.map(({ entity, type, manner, start, end }) => [
      entity,
      ENTITY_TYPES.indexOf(type),
      MANNERS.indexOf(manner),
      start,
      end,
    ]),
    links.map(({ source, target, type }) => [source, target, RELATION_TYPES.indexOf(type)]),
  ].join('\n');
}

/** Each half of `graphed g`, as a JSON array. */
export const PACKED_MENTIONS = "'[' || substr(g.findings, 1, instr(g.findings, char(10)) - 1) || ']'";
export const PACKED_LINKS = "'[' || substr(g.findings, instr(g.findings, char(10)) + 1) || ']'";

export function unpackMentions(packed: number[]): Mention[] {
  const mentions: Mention[] = [];
  for (let at = 0; at < packed.length; at += MENTION_FIELDS) {
    mentions.push({
      entity: packed[at],
      type: ENTITY_TYPES[packed[at + 1] as number],
      manner: MANNERS[packed[at + 2] as number],
      start: packed[at + 3],
      end: packed[at + 4],
    } as Mention);
  }
  return mentions;
}

export function unpackLinks(packed: number[]): Link[] {
  const links: Link[] = [];
  for (let at = 0; at < packed.length; at += LINK_FIELDS)
    links.push({
      source: packed[at],
      target: packed[at + 1],
      type: RELATION_TYPES[packed[at + 2] as number],
    } as Link);
  return links;
}
