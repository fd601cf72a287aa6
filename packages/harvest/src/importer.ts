import {
  addTombstone,
  BulkWriter,
  Intake,
  type Memory,
  openScratchStore,
  Reading,
  recordOccurrence,
  type Store,
  storeDetails,
  storePassages,
  type TombstoneRecord,
} from '@hive-mind/core';
import { projectOfFrame, type SealedFrame } from '@hive-mind/shim-core/internal';
import { type Batch, MAX_PROBLEMS } from './batches.js';
import { EXCLUDED, type Find, framesOf, PRIVATE } from './find.js';
import { MirrorWriter } from './memory-files/mirror-writer.js';
import { type ImportSummary, Tally } from './tally.js';

type Writable = Extract<
  Find,
  { kind: 'history' | 'details' | 'restored' | 'document' | 'mirror' | 'tombstone' }
>;

/**
 * Writes what was found and keeps count. Each batch commits, so a run that is cut short loses nothing.
 * Given a memory that is read-only, it only counts.
 */
export class Importer {
  private readonly tally: Tally;
  private readonly writer: BulkWriter;
  private readonly mirrors: MirrorWriter;
  /** A dry run writes here. */
  private readonly scratch?: Store;
  private current = { transcript: -1, reading: new Reading() };

  constructor(private readonly memory: Memory) {
    this.writer = new BulkWriter(memory);
    this.mirrors = new MirrorWriter(memory);
    if (memory.options.readOnly) this.scratch = openScratchStore();
    this.tally = new Tally(memory.settings, this.scratch !== undefined);
  }

  take({ finds, errors, problems }: Batch): void {
    const { summary } = this.tally;
    summary.errors += errors;
    summary.problems = [...summary.problems, ...problems].slice(0, MAX_PROBLEMS);

    const runs: { path: string; finds: Writable[] }[] = [];
    for (const find of finds) {
      if (find.kind === 'plan') summary.ignored_files = find.ignored;
      else if (find.kind === 'failure') summary.failures.push(find.message);
      else if (find.kind === 'mirrored') this.mirrors.close(find);
      else if (find.kind === 'skipped') this.tally.skip(find.source, find.reason, find.count);
      else {
        const path = this.admit(find);
        if (runs.at(-1)?.path === path) runs.at(-1)?.finds.push(find);
        else if (path) runs.push({ path, finds: [find] });
      }
    }
    for (const run of runs) {
      const write = (intake: Intake) => {
        for (const find of run.finds) this.write(intake, find);
      };
      const dry = this.scratch && new Intake(this.memory, run.path, this.scratch);
      if (dry) dry.inBulk(() => write(dry));
      else this.writer.write(run.path, write);
    }
  }

  finish(): ImportSummary {
    if (this.scratch) this.scratch.close();
    else this.mirrors.finish();
    this.writer.finish();
    return this.tally.summary;
  }

  /** The find's store, if it may be stored. If not, it is counted here. */
  private admit(find: Writable): string | undefined {
    const frames = framesOf(find);
    const [first] = frames;
    if (!first) return find.kind === 'details' ? this.memory.pathFor(find.project) : this.memory.globalPath;
    const path = first.content ? this.pathFor(first) : undefined;
    if (!path) this.tally.skip(first.source, first.content ? EXCLUDED : PRIVATE, frames.length);
    return path;
  }

  private pathFor(frame: SealedFrame): string | undefined {
    const project = projectOfFrame(frame);
    return this.memory.policy.whyNotStore({ project, folder: frame.metadata.cwd })
      ? undefined
      : this.memory.pathFor(project);
  }

  private write(intake: Intake, find: Writable): void {
    const { tally } = this;
    if (find.kind === 'tombstone') this.keepOut(intake, find);
    else if (find.kind === 'restored')
      tally.count(find.frame, intake.restored(find.frame, find.pinned).outcome);
    else if (find.kind === 'history') {
      if (find.unmasked) intake.alias(find.unmasked, find.fingerprint);
      const { id, outcome } = intake.fromHistory(
        find.frame,
        this.readingOf(find.transcript),
        find.fingerprint,
        find.saidAfter,
      );
      if (outcome === 'removed') this.mirrors.noteRemoved(intake, find.frame, id);
      tally.count(find.frame, outcome);
    } else {
      const [first] = find.frames;
      const results =
        find.kind === 'details'
          ? storeDetails(intake, find, this.readingOf(find.transcript))
          : find.kind === 'mirror'
            ? this.mirrors.write(intake, find)
            : storePassages(intake, find.frames);
      if (first) for (const { outcome } of results) tally.count(first, outcome);
    }
  }

  private readingOf(transcript: number): Reading {
    if (this.current.transcript !== transcript) this.current = { transcript, reading: new Reading() };
    return this.current.reading;
  }

  /** A tombstone keeps a frame from coming in, but takes none out: only `forget` does that. */
  private keepOut({ store }: Intake, { tombstone: id, reason, at, fingerprint }: TombstoneRecord): void {
    if (this.memory.find(id)) return;
    addTombstone(store, id, reason, at === undefined ? undefined : Date.parse(at));
    if (fingerprint) recordOccurrence(store, fingerprint, id, id);
  }
}
