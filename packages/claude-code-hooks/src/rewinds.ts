import type { TurnDraft } from '@hive-mind/harvest';
import type { JsonObject } from '@hive-mind/shim-core/internal';

/** Records form a tree. Nothing records a rewind, but the next prompt then hangs from before the turns that it took back. */
export class Rewinds {
  private standing: TurnDraft[] = [];
  /** For each record, the turn that it is in. Those before the first turn have none. */
  private readonly turnOf = new Map<unknown, TurnDraft | undefined>();
  private isLinked = false;

  note({ uuid, parentUuid, subtype }: JsonObject): void {
    // A compaction relinks what it keeps, and nothing before it can be rewound to.
    if (subtype === 'compact_boundary') {
      this.standing = [];
      this.turnOf.clear();
    }
    this.isLinked ||= this.turnOf.has(parentUuid);
    if (uuid) this.turnOf.set(uuid, this.standing.at(-1));
  }

  /** Gives the turns that were taken back before `turn` began with this record. */
  begin(turn: TurnDraft, { uuid, parentUuid }: JsonObject): TurnDraft[] {
    const parent = this.turnOf.get(parentUuid);
    const kept = parent ? this.standing.lastIndexOf(parent) + 1 : 0;
    const isPlaced = parent
      ? kept > 0
      : this.turnOf.has(parentUuid) || (parentUuid === null && this.isLinked);
    const undone = isPlaced && !this.turnOf.has(uuid) ? this.standing.splice(kept) : [];
    this.standing.push(turn);
    return undone;
  }
}
