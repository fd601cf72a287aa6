import {
  type Ingested,
  type Intake,
  type Memory,
  pruneMirrored,
  storeMirrored,
  tombstoneOf,
} from '@hive-mind/core';
import type { SealedFrame } from '@hive-mind/shim-core/internal';
import type { Find } from '../find.js';
import { keepOut, keptOut } from './kept-out.js';

type Mirror = Extract<Find, { kind: 'mirror' }>;
type Mirrored = Extract<Find, { kind: 'mirrored' }>;

/** Makes what a harvest found in the hosts' memory files all that is held of them. */
export class MirrorWriter {
  private readonly current = new Set<string>();
  private readonly folders: Mirrored[] = [];
  /** The sessions with a turn that was forgotten or said under pause. */
  private readonly withheld: Set<string>;
  /** Those of them that a memory file names. */
  private readonly named: { host: string; session: string }[] = [];

  constructor(private readonly memory: Memory) {
    this.withheld = new Set(Object.values(keptOut(memory, 'withheld-sessions')).flat());
  }

  /** For a frame of a transcript that has a tombstone. Transcripts are read before memory files. */
  noteRemoved({ consulted }: Intake, { scope }: SealedFrame, id: string): void {
    const reasons = consulted.map((store) => tombstoneOf(store, id));
    if (reasons.includes('forgotten') || reasons.includes('withheld')) this.withheld.add(scope);
  }

  /** What a model made of a withheld session would give it away in other words, so none of it is kept. */
  write(intake: Intake, { frames, sessions, wasPaused }: Mirror): Ingested[] {
    const session = sessions.find((id) => this.withheld.has(id));
    if (session) {
      this.named.push({ host: frames[0]?.source ?? '', session });
      return frames.map(({ id }) => ({ id, outcome: 'removed' }));
    }
    const stored = storeMirrored(intake, frames, wasPaused);
    for (const { id } of stored) this.current.add(id);
    return stored;
  }

  close(folder: Mirrored): void {
    this.folders.push(folder);
  }

  /** A part can move from one project to another, so nothing is taken out until all has been written. */
  finish(): void {
    for (const folder of this.folders) {
      const sessions = this.named.flatMap(({ host, session }) => (host === folder.host ? [session] : []));
      keepOut(this.memory, 'withheld-sessions', folder.host, sessions);
      keepOut(this.memory, 'private-words', folder.host, folder.privateHashes);
      pruneMirrored(this.memory, folder, this.current);
    }
  }
}
