import type { SealedFrame } from '@hive-mind/shim-core/internal';
import type { Memory } from '../memory.js';
import type { Store } from '../store/store.js';
import { tombstoneOf } from '../store/tombstones.js';
import type { Ingested, Reading } from './intake.js';
import { occurrencesOf } from './occurrences.js';
import { planPassages } from './passages.js';

type Outcome = Ingested['outcome'];

/** What `Intake` would do with a frame, found by reading alone. */
export class Preview {
  private readonly consulted: Store[];

  /** `wouldAdd` stands in for the writes, and serves a whole run. */
  constructor(
    private readonly memory: Memory,
    path: string,
    private readonly wouldAdd: { has(key: string): boolean; add(key: string): void },
  ) {
    this.consulted = memory.existing([path, memory.globalPath]);
  }

  fromHistory(frame: SealedFrame, reading: Reading, fingerprint: string): Outcome {
    const byText = frame.metadata.match_by_text;
    const known = !byText && this.known(frame.id);
    if (known) return known;
    const nth = reading.count(fingerprint);
    const held = this.consulted.flatMap((store) => occurrencesOf(store, fingerprint))[nth - 1];
    if (held) return this.known(held) ?? 'duplicate';
    return this.restored(byText ? `${fingerprint} ${nth}` : frame.id);
  }

  passages(frames: SealedFrame[]): Outcome[] {
    return planPassages(this.memory, this.consulted, frames).planned.map(({ outcome }) => outcome);
  }

  restored(id: string): Outcome {
    const known = this.known(id);
    if (!known) this.wouldAdd.add(id);
    return known ?? 'added';
  }

  private known(id: string): Outcome | undefined {
    if (this.consulted.some((store) => tombstoneOf(store, id))) return 'removed';
    const isStored = this.consulted.some((store) => store.get('SELECT 1 FROM frames WHERE id = ?', id));
    return isStored || this.wouldAdd.has(id) ? 'duplicate' : undefined;
  }
}
