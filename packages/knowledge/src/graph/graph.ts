import type { View } from '@hive-mind/core';
import type { JsonObject } from '@hive-mind/shim-core/internal';
import { Entity, withNames } from './entity.js';
import { type Link, PACKED_LINKS, PACKED_MENTIONS, unpackLinks, unpackMentions } from './findings.js';
import { headingOf, propertiesOf } from './saved-notes.js';
import { type FrameRef, recordOf, replacedIn, type Source, scan, sourcesAt } from './sources.js';

export interface Relation {
  source: Entity;
  target: Entity;
  type: string;
  confidence: number;
  properties: JsonObject;
  isSaved: boolean;
  /** Each frame that shows it. */
  refs: FrameRef[];
}

/** An order of trust, and not a probability. The relations named here have no direction. */
const MUTUAL: Partial<Record<Link['type'], number>> = { changed_with: 0.6, mentioned_with: 0.4 };
const STATED = 0.9;

const keyOf = (source: Entity, target: Entity, type: string) =>
  Object.hasOwn(MUTUAL, type) && source.id > target.id
    ? `${target.id} ${source.id} ${type}`
    : `${source.id} ${target.id} ${type}`;

const lastSeen = ({ refs }: Relation) => sourcesAt(refs).at(-1)?.at ?? 0;

/** A later sentence that names both ends, and does not state the relation, may well deny it. */
function withoutLapsed(found: Map<string, Relation>): Relation[] {
  return [...found.values()].filter((relation) => {
    if (relation.isSaved || relation.confidence !== STATED) return true;
    const named = found.get(keyOf(relation.source, relation.target, 'mentioned_with'));
    return !named || lastSeen(named) <= lastSeen(relation);
  });
}

/** What the frames of some views say, and nothing that any other frame does. */
export class Graph {
  /** The most often named first. */
  readonly entities: Entity[];
  private readonly byId = new Map<number, Entity>();
  /** What agents saved, oldest first. */
  private readonly notes: Source[];
  private replaced?: (ref: FrameRef) => boolean;

  constructor(private readonly views: View[]) {
    const notes: FrameRef[] = [];
    for (const [ref, packed] of scan(views, PACKED_MENTIONS)) {
      const mentions = unpackMentions(packed);
      // The note of a relation names nothing.
      if ((mentions[0]?.manner ?? 'saved') === 'saved') notes.push(ref);
      for (const mention of mentions) {
        let entity = this.byId.get(mention.entity);
        if (!entity) {
          entity = new Entity(ref, mention);
          this.byId.set(entity.id, entity);
        }
        entity.add(ref, mention);
      }
    }
    this.notes = sourcesAt(notes).filter(({ isSaved }) => isSaved);
    this.joinPaths();
    for (const note of this.notes) this.applyNote(note);
    this.entities = [...new Set(this.byId.values())].sort(
      (a, b) => b.refs.length - a.refs.length || a.id - b.id,
    );
  }

  get relations(): Relation[] {
    const found = new Map<string, Relation>();
    for (const [ref, packed] of scan(this.views, PACKED_LINKS))
      for (const link of unpackLinks(packed)) if (link.type !== 'saved') this.relate(found, ref, link);
    for (const { ref, links } of this.notes) for (const link of links) this.relate(found, ref, link);
    return withoutLapsed(found);
  }

  /** The notes of saved relations that have lost an end. */
  get dangling(): Source[] {
    return this.notes.filter(({ links }) =>
      links.some(({ source, target }) => !this.byId.has(source) || !this.byId.has(target)),
    );
  }

  entity(id: number): Entity | undefined {
    return this.byId.get(id);
  }

  /** The surest first, and then the most often seen. */
  relationsOf(entity: Entity): Relation[] {
    const found = new Map<string, Relation>();
    const touches = ({ source, target }: Link) =>
      this.byId.get(source) === entity || this.byId.get(target) === entity;
    for (const { ref, links } of [...entity.sources.keys(), ...this.notes])
      for (const link of links) if (touches(link)) this.relate(found, ref, link);
    return withoutLapsed(found).sort((a, b) => b.confidence - a.confidence || b.refs.length - a.refs.length);
  }

  /** Such a frame still names its entities, and relates or describes none. */
  isReplaced(ref: FrameRef): boolean {
    this.replaced ??= replacedIn(this.views);
    return this.replaced(ref);
  }

  private applyNote(note: Source): void {
    if (this.isReplaced(note.ref)) return;
    for (const { entity: id, type } of note.mentions) {
      const [entity, record] = [this.byId.get(id), recordOf(note)];
      if (entity && record)
        Object.assign(entity, { type, properties: { ...entity.properties, ...propertiesOf(record) } });
    }
  }

  /** `store.ts` is `lib/cart/store.ts`, if no other path ends so. */
  private joinPaths(): void {
    const files = [...withNames([...this.byId.values()].filter(({ type }) => type === 'file'))];
    const longer = new Map<string, Entity[]>();
    for (const file of files.sort((a, b) => b.name.length - a.name.length)) {
      const [whole, rival] = longer.get(file.name) ?? [];
      // A file that was edited has its whole path already.
      if (whole && !rival && !file.wasEdited) {
        whole.absorb(file);
        this.byId.set(file.id, whole);
        continue;
      }
      for (const { index } of file.name.matchAll(/\//g)) {
        const ending = file.name.slice(index + 1);
        longer.set(ending, [...(longer.get(ending) ?? []).slice(0, 1), file]);
      }
    }
  }

  private relate(found: Map<string, Relation>, ref: FrameRef, link: Link): void {
    let [source, target] = [this.byId.get(link.source), this.byId.get(link.target)];
    if (!source || !target || source === target || this.isReplaced(ref)) return;
    if (link.type in MUTUAL && source.id > target.id) [source, target] = [target, source];

    const note = link.type === 'saved' && ref.source ? recordOf(ref.source) : undefined;
    const type = note ? headingOf(note) : link.type;
    const key = keyOf(source, target, type);
    let relation = found.get(key);
    if (!relation) {
      const confidence = MUTUAL[link.type] ?? STATED;
      relation = { source, target, type, confidence, properties: {}, isSaved: false, refs: [] };
      found.set(key, relation);
    }
    if (note) {
      relation.isSaved = true;
      relation.confidence = Number(note.labels?.confidence ?? 1);
      relation.properties = { ...relation.properties, ...propertiesOf(note) };
    }
    if (relation.refs.at(-1) !== ref) relation.refs.push(ref);
  }
}
