import type { JsonObject, Span } from '@hive-mind/shim-core/internal';
import type { EntityType, Mention } from './findings.js';
import { canonicalName } from './known-names.js';
import { type FrameRef, type Source, sourcesAt, textsAt } from './sources.js';

const NAMES_PER_READ = 500;

/** A node of the graph. Its name and its sources are read from the store when first asked for. */
export class Entity {
  readonly id: number;
  type: EntityType;
  properties: JsonObject = {};
  /** Each frame that names it. */
  refs: FrameRef[] = [];
  wasEdited = false;
  isSaved = false;
  /** The ids of shorter paths by which a file was named. */
  private aliases?: number[];
  private knownName?: string;
  private knownSources?: Map<Source, Span[]>;

  constructor(
    private readonly firstRef: FrameRef,
    private readonly firstMention: Mention,
  ) {
    this.id = firstMention.entity;
    this.type = firstMention.type;
  }

  static readNames(entities: Entity[]): void {
    const nameless = entities.filter(({ knownName }) => knownName === undefined);
    const texts = textsAt(nameless.map(({ firstRef }) => firstRef));
    for (const entity of nameless) {
      const { start, end } = entity.firstMention;
      const spelled = texts.get(entity.firstRef)?.slice(start, end) ?? '';
      entity.knownName = canonicalName(spelled).replace(/^\.\//, '');
    }
  }

  get name(): string {
    if (this.knownName === undefined) Entity.readNames([this]);
    return this.knownName ?? '';
  }

  /** Each frame that names it, oldest first, with where it does. */
  get sources(): Map<Source, Span[]> {
    const isOwn = ({ entity }: Mention) => entity === this.id || this.aliases?.includes(entity);
    this.knownSources ??= new Map(
      sourcesAt(this.refs).map((source) => [source, source.mentions.filter(isOwn)]),
    );
    return this.knownSources;
  }

  add(ref: FrameRef, { manner }: Mention): void {
    if (this.refs.at(-1) !== ref) this.refs.push(ref);
    this.wasEdited ||= manner === 'edited';
    this.isSaved ||= manner === 'saved';
  }

  absorb(alias: Entity): void {
    this.aliases = [...(this.aliases ?? []), alias.id];
    this.refs = [...new Set([...this.refs, ...alias.refs])];
    this.isSaved ||= alias.isSaved;
  }
}

/** The same entities, with their names read in batches, for a loop that may stop early. */
export function* withNames(entities: Entity[]): Generator<Entity> {
  for (let start = 0; start < entities.length; start += NAMES_PER_READ) {
    const batch = entities.slice(start, start + NAMES_PER_READ);
    Entity.readNames(batch);
    yield* batch;
  }
}
