import type { View } from '@hive-mind/core';
import { type MemoryRecord, shortHash } from '@hive-mind/shim-core/internal';
import type { Entity } from '../graph/entity.js';
import { graphText, type Mention } from '../graph/findings.js';
import type { Graph } from '../graph/graph.js';
import { type Settled, settledIn } from './decisions.js';
import { type Flavour, link, slugOf } from './markdown.js';

const MAX_ENTITY_PAGES = 100;
/** An entity gets a page once so many turns have named it. */
const MIN_TURNS = 2;

const shortName = (key: string) => key.split(/[\\/:]/).findLast(Boolean) ?? key;

/** Two projects may have one name. */
export const folderOf = (key: string): string =>
  `${slugOf(shortName(key)) || 'project'}-${shortHash(key).slice(0, 6)}`;

export const turnsOf = ({ sources }: Entity): number =>
  new Set([...sources.keys()].map(({ turn }) => turn)).size;

function mainEntities({ entities }: Graph): Entity[] {
  const main: Entity[] = [];
  for (const entity of entities) {
    if (main.length === MAX_ENTITY_PAGES || entity.refs.length < MIN_TURNS) break;
    if (turnsOf(entity) >= MIN_TURNS) main.push(entity);
  }
  return main;
}

/** What the pages of one project are made from. */
export class Wiki {
  readonly name: string;
  /** The entities that have a page, the most named first. */
  readonly slugs = new Map<Entity, string>();
  flavour: Flavour = 'markdown';
  private found?: Settled;
  private named?: Map<string, Mention[]>;

  constructor(
    readonly key: string,
    readonly views: View[],
    readonly graph: Graph,
  ) {
    this.name = shortName(key);
    const paged = [...new Set([...mainEntities(graph), ...graph.entities.filter(({ isSaved }) => isSaved)])];
    const plain = ({ type, name }: Entity) => `${type}-${slugOf(name)}`;
    const uses = new Map<string, number>();
    for (const slug of paged.map(plain)) uses.set(slug, (uses.get(slug) ?? 0) + 1);
    for (const entity of paged) {
      const slug = plain(entity);
      const isClear = uses.get(slug) === 1 && !slug.endsWith('-');
      this.slugs.set(entity, isClear ? slug : `${slug}-${entity.id.toString(36)}`);
    }
  }

  get settled(): Settled {
    this.found ??= settledIn(this.views);
    return this.found;
  }

  link(slug: string, label: string): string {
    return link(this.flavour, folderOf(this.key), slug, label);
  }

  /** The entities with a page that a frame edited, or that it names in the words quoted from it. */
  subjectsOf(record: MemoryRecord, words: string): Entity[] {
    this.named ??= new Map(
      [...this.slugs.keys()].flatMap(({ sources }) =>
        [...sources.keys()].map(({ id, mentions }) => [id, mentions] as const),
      ),
    );
    const text = graphText(record);
    return (this.named.get(record.id) ?? [])
      .filter(({ manner, start, end }) => manner === 'edited' || words.includes(text.slice(start, end)))
      .flatMap(({ entity }) => this.graph.entity(entity) ?? [])
      .filter((entity) => this.slugs.has(entity));
  }
}
