import {
  keysOf,
  midTurnFrameId,
  noteFrameId,
  projectOfFrame,
  type SealedFrame,
  sourcesOf,
  textFingerprint,
  type WithheldEntry,
  withoutSpace,
} from '@hive-mind/shim-core/internal';
import type { Memory } from '../memory.js';
import { FOLLOWS_IN_TURN, storedRecord, storedRecords } from '../store/frames.js';
import type { Store } from '../store/store.js';
import {
  addTombstone,
  barredTurnId,
  type TombstoneReason,
  tombstoneOf,
  untitledSessionId,
} from '../store/tombstones.js';
import { removeFrames } from '../upkeep/remove.js';
import { Appender } from './appender.js';
import { claimImported, occurrenceId, occurrencesOf, recordOccurrence, storedId } from './occurrences.js';
import type { Reading } from './reading.js';
import { overwriteFrame, updateInTurn, updateNote } from './write-frame.js';

export interface Ingested {
  id: string;
  outcome: 'added' | 'updated' | 'duplicate' | 'removed' | 'outdated';
}

function untitled({ labels: { title, ...labels } = {}, ...metadata }: SealedFrame['metadata']) {
  return { ...metadata, labels: Object.keys(labels).length > 0 ? labels : undefined };
}

/** The one way into a store, and the keeper of "no turn is stored twice". Use it inside a transaction. */
export class Intake {
  readonly store: Store;
  /** A project that took its own store has its earlier frames and tombstones in the global one. */
  readonly consulted: Store[];
  /** Those of them that may be changed: none, in a dry run. */
  readonly changeable: Store[];
  /** Present during `inBulk`. */
  private bulk?: Appender;

  /** With `scratch`, it is a dry run: the rules are the same, and whatever is new goes there. */
  constructor(
    readonly memory: Memory,
    path: string,
    scratch?: Store,
  ) {
    this.store = scratch ?? memory.writable(path);
    if (!scratch && path !== memory.globalPath) memory.register(path);
    const stores = memory.existing([path, memory.globalPath]);
    this.consulted = scratch ? [...stores, scratch] : stores;
    this.changeable = scratch ? [] : stores;
  }

  /** One transaction for many frames, which then cost a fraction each. `work` must not roll back, and removes only by `remove`. */
  inBulk<Result>(work: () => Result): Result {
    return this.store.transaction(() => {
      this.bulk = new Appender(this.store);
      try {
        const result = work();
        this.bulk.settle();
        return result;
      } finally {
        this.bulk = undefined;
      }
    });
  }

  /** A frame from a hook or an explicit save. */
  live(frame: SealedFrame): Ingested {
    const { store } = this;
    const parent = frame.parent && storedId(store, frame.parent);
    let id = storedId(store, frame.id);
    const stored = storedRecord(store, id);
    const isMidTurn = stored?.kind === 'prompt' && id === frame.id && stored.content !== frame.content;
    if (isMidTurn) id = midTurnFrameId(id, frame.content);

    // History may show a mid-turn prompt as a turn of its own, under an id that no hook saw.
    if (frame.metadata.match_by_text || isMidTurn) {
      const fingerprint = textFingerprint(frame);
      const claimed = this.knows(id) ? undefined : claimImported(store, fingerprint, id);
      if (!claimed) recordOccurrence(store, fingerprint, id, id);
      id = claimed ?? this.importedReply(frame, parent) ?? id;
    }
    // The model can change folder as it works, but a turn has one project.
    const prompt = parent ? storedRecord(store, parent) : undefined;
    const place = prompt && {
      project: prompt.project,
      project_root: prompt.project_root,
      cwd: prompt.cwd ?? '',
    };
    return this.put(
      {
        ...frame,
        id,
        parent,
        turn: isMidTurn ? frame.id : frame.turn,
        metadata: { ...frame.metadata, ...place },
      },
      true,
    );
  }

  /** The next frame of a transcript. One that has no time of its own was said at some time after `saidAfter`. */
  fromHistory(
    frame: SealedFrame,
    reading: Reading,
    fingerprint = textFingerprint(frame),
    saidAfter?: number,
  ): Ingested {
    const at = Date.parse(frame.metadata.timestamp_iso);
    const isReply = frame.kind === 'reply';
    const prompt = reading.prompt?.session === frame.scope ? reading.prompt : undefined;
    const parent = isReply && prompt && (!frame.parent || prompt.isByText) ? prompt.id : frame.parent;
    if (!isReply && !frame.turn) reading.isTurnBarred = false;
    const wasPaused = this.memory.policy.whyNotKeepSaid(
      Math.min(saidAfter ?? at, (isReply && prompt?.at) || at),
      at,
    );
    const followsInTurn = isReply ? prompt !== undefined : frame.turn !== undefined;
    const isBarred = Boolean(wasPaused) || (followsInTurn && reading.isTurnBarred);
    const turn = frame.turn && (reading.storedIds.get(frame.turn) ?? frame.turn);
    const isAsRead = parent === frame.parent && turn === frame.turn && !reading.lacksTitle;
    const metadata = reading.lacksTitle ? untitled(frame.metadata) : frame.metadata;
    const linked = isAsRead ? frame : { ...frame, parent, turn, metadata };

    const ingested = this.importFrame(linked, reading, fingerprint, isBarred);
    const isGone = ingested.outcome === 'removed' && this.wouldGiveAway(ingested.id);
    reading.lacksTitle ??= isGone;
    reading.hasGaps ||= isGone;
    reading.beganAt ??= at;
    if (ingested.id !== frame.id) reading.storedIds.set(frame.id, ingested.id);
    reading.isTurnBarred ||= isGone && !isReply;
    const isByText = ingested.id !== frame.id && !frame.turn;
    reading.prompt = isReply ? undefined : { id: ingested.id, session: frame.scope, at, isByText };
    return ingested;
  }

  /** Makes the frames that were known by one text, removed ones included, known by another too. */
  alias(former: string, fingerprint: string): void {
    const idsOf = (each: string) => this.consulted.flatMap((store) => occurrencesOf(store, each));
    for (const id of idsOf(former))
      if (!idsOf(fingerprint).includes(id)) recordOccurrence(this.store, fingerprint, id, id);
  }

  /** The next frame of a transcript that was read under pause. */
  withheldFromHistory(fingerprint: string, reading: Reading): void {
    const { id, isHeld } = this.nextOccurrence(fingerprint, reading);
    if (!isHeld) this.withheld({ id, fingerprint, matchByText: true });
  }

  /** A frame that has been stored before, here or elsewhere, and keeps its id. */
  restored(frame: SealedFrame, pinned = false): Ingested {
    if (frame.metadata.match_by_text) recordOccurrence(this.store, textFingerprint(frame), frame.id, null);
    const ingested = this.put(frame, false);
    if (pinned && ingested.outcome === 'added')
      this.store.run('UPDATE frames SET pinned = 1 WHERE id = ?', frame.id);
    return ingested;
  }

  /** Another machine's later copy of a frame that `holder` has. */
  overwrite(holder: Store, frame: SealedFrame): void {
    this.bulk?.settle();
    overwriteFrame(holder, this.withoutForgottenTitle(frame));
  }

  withheld(entry: Omit<WithheldEntry, 'kind'>): void {
    // A reply that is stored already keeps its text: the tombstone stops a later end of its turn from replacing it.
    const id = entry.midTurnId && this.knows(entry.id) ? entry.midTurnId : entry.id;
    addTombstone(this.store, id, 'withheld');
    if (entry.matchByText || id !== entry.id) recordOccurrence(this.store, entry.fingerprint, id, id);
  }

  remove(ids: string[], reason: TombstoneReason): void {
    if (ids.length === 0) return;
    this.bulk?.settle();
    for (const store of this.changeable) removeFrames(this.memory, store, ids, reason);
  }

  private importFrame(
    frame: SealedFrame,
    reading: Reading,
    fingerprint: string,
    isBarred: boolean,
  ): Ingested {
    const byText = frame.metadata.match_by_text;
    if (!byText && this.knows(frame.id)) return this.revisit(frame, false);

    const { id, isHeld } = this.nextOccurrence(fingerprint, reading);
    if (isHeld) return { id, outcome: this.tombstone(id) ? 'removed' : 'duplicate' };
    if (isBarred) {
      this.withheld({ id: byText ? id : frame.id, fingerprint, matchByText: byText });
      return { id: byText ? id : frame.id, outcome: 'removed' };
    }
    if (!byText) return this.add(frame);
    const twin = this.overlappingReply(frame);
    return twin ? { id: twin, outcome: 'duplicate' } : this.restored({ ...frame, id });
  }

  /** The frame that stands for one more saying of a text, or the id that one would get. */
  private nextOccurrence(fingerprint: string, reading: Reading): { id: string; isHeld: boolean } {
    const nth = reading.count(fingerprint);
    const held = this.consulted.flatMap((store) => occurrencesOf(store, fingerprint))[nth - 1];
    return { id: held ?? occurrenceId(fingerprint, nth), isHeld: held !== undefined };
  }

  /** Harvest can store a reply under the transcript's id just before a hook brings it with none. */
  private importedReply({ kind }: SealedFrame, parent: string | undefined): string | undefined {
    const query = `SELECT id FROM frames f WHERE ${FOLLOWS_IN_TURN} = ? AND kind = 'reply' AND NOT match_by_text`;
    return kind === 'reply' && parent ? this.store.value(query, parent) : undefined;
  }

  /** A hook may be given all of a turn's messages as the reply, where the transcript has them one by one. */
  private overlappingReply({ parent, content }: SealedFrame): string | undefined {
    const replies = parent
      ? this.consulted.flatMap((store) =>
          storedRecords(
            store,
            `WHERE ${FOLLOWS_IN_TURN} = ? AND f.kind = 'reply' AND f.origin = 'hook'`,
            parent,
          ),
        )
      : [];
    return replies.find((reply) => withoutSpace(reply.content).includes(withoutSpace(content)))?.id;
  }

  private put(frame: SealedFrame, live: boolean): Ingested {
    const id = this.knows(frame.id) ? frame.id : this.idUnderAnotherKey(frame, live);
    return id ? this.revisit({ ...frame, id }, live) : this.add(frame, live);
  }

  /** A note's id comes from its project's key, so a merged project may hold or have forgotten it under another. */
  private idUnderAnotherKey(frame: SealedFrame, live: boolean): string | undefined {
    if (frame.role !== 'note' || frame.turn) return undefined;
    const keys = keysOf(this.memory.settings, projectOfFrame(frame).key);
    const ids = keys.map((key) => noteFrameId(key, frame.content));
    const known = ids.includes(frame.id) ? ids.filter((id) => this.knows(id)) : [];
    // As in a merge, a note that was saved again after it was forgotten is wanted.
    const savedAt = live ? 0 : Date.parse(frame.metadata.timestamp_iso);
    const query = "SELECT 1 FROM tombstones WHERE id = ? AND reason = 'forgotten' AND at >= ?";
    const wasForgottenSince = (id: string) => this.consulted.some((store) => store.get(query, id, savedAt));
    return known.find((id) => !this.tombstone(id)) ?? known.find(wasForgottenSince);
  }

  /** For an id that is stored, or was. */
  private revisit(frame: SealedFrame, live: boolean): Ingested {
    const { id } = frame;
    if (this.tombstone(id)) return { id, outcome: 'removed' };
    if (this.answersRemoved(frame, true)) return { id, outcome: 'duplicate' };
    for (const store of this.changeable) {
      const stored = storedRecord(store, id);
      if (!stored) continue;
      // An update replaces the frame's terms, so they must be there.
      this.bulk?.settle();
      const isUpdated = stored.turn
        ? updateInTurn(store, stored, frame)
        : live && updateNote(store, stored, frame);
      if (isUpdated) return { id, outcome: 'updated' };
      break;
    }
    return { id, outcome: 'duplicate' };
  }

  /** For an id that no store knows. */
  private add(frame: SealedFrame, isNew = true): Ingested {
    const { id } = frame;
    if (this.answersRemoved(frame, isNew) || this.citesForgotten(frame)) {
      addTombstone(this.store, id, 'withheld');
      return { id, outcome: 'removed' };
    }
    const appender = this.bulk ?? new Appender(this.store);
    appender.append(this.withoutForgottenTitle(frame));
    if (!this.bulk) appender.settle();
    return { id, outcome: 'added' };
  }

  /**
   * The answer to a prompt that was withheld or forgotten would give the prompt away. One that was stored before the
   * prompt was forgotten, here or elsewhere, was the user's to keep.
   */
  private answersRemoved({ kind, parent, metadata }: SealedFrame, isNew: boolean): boolean {
    if (kind !== 'reply' || !parent) return false;
    const since = isNew ? Number.MAX_SAFE_INTEGER : Date.parse(metadata.timestamp_iso);
    const query = `SELECT 1 FROM tombstones WHERE id IN (?, ?) AND (reason = 'withheld' OR (reason = 'forgotten' AND at < ?))`;
    return this.consulted.some((store) => store.get(query, parent, barredTurnId(parent), since));
  }

  /** It may have been learned on another machine, before that one heard of the forget. */
  private citesForgotten({ kind, parent, metadata }: SealedFrame): boolean {
    const quoted = sourcesOf(kind, parent, kind === 'skill' ? metadata.labels : {});
    return quoted?.some((id) => this.tombstone(id) === 'forgotten') ?? false;
  }

  private withoutForgottenTitle(frame: SealedFrame): SealedFrame {
    const { source, scope, metadata } = frame;
    const isForgotten = metadata.labels?.title && this.tombstone(untitledSessionId(source, scope));
    return isForgotten ? { ...frame, metadata: untitled(metadata) } : frame;
  }

  private wouldGiveAway(id: string): boolean {
    return ['withheld', 'forgotten'].includes(this.tombstone(id) ?? '');
  }

  tombstone(id: string): TombstoneReason | undefined {
    return this.consulted.map((store) => tombstoneOf(store, id)).find(Boolean);
  }

  knows(id: string): boolean {
    return this.consulted.some((store) =>
      store.get('SELECT 1 FROM frames WHERE id = ?1 UNION ALL SELECT 1 FROM tombstones WHERE id = ?1', id),
    );
  }
}
