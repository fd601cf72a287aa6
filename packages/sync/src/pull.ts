import { BulkWriter, type Intake } from '@hive-mind/core';
import { DAY_MS, type Project } from '@hive-mind/shim-core/internal';
import { decodeFrameBody, decodeTombstoneBody, inBatches, MAX_BODY_BYTES } from './body.js';
import { checkedEntry, type Entry, localEntry } from './entry.js';
import { type Exchange, PAGE } from './exchange.js';
import { type ArrivingFrame, admitFrame, admitPin } from './local/admit.js';
import { type LocalCopy, localCopies } from './local/copies.js';
import { admitTombstone } from './local/removals.js';
import { reconcile, type Verdict } from './reconcile.js';
import type { Listing } from './server.js';

/** An entry of which this machine is to take some part. */
interface Wanted {
  entry: Entry;
  seq: number;
  /** Of the body, if that is needed. */
  bytes: number;
  /** The store to write to. */
  path: string;
  project?: Project;
}

interface Arrival extends Wanted {
  frame?: ArrivingFrame;
  /** A tombstone's. */
  fingerprints?: string[];
}

/** Takes in every entry after the cursor. A page is listed first, so no text is fetched that is not wanted. */
export async function pull(exchange: Exchange): Promise<void> {
  const { replica, server } = exchange;
  const writer = new BulkWriter(replica.memory);
  for (let listed = await server.listAfter(replica.cursor, PAGE); listed.length > 0; ) {
    const { wanted, outdone } = sift(exchange, listed);
    for (const batch of inBatches(wanted, ({ bytes }) => bytes)) {
      const arrivals = await fetchBodies(exchange, batch);
      for (const path of new Set(arrivals.map((arrival) => arrival.path))) {
        const own = arrivals.filter((arrival) => arrival.path === path);
        writer.write(path, (intake) => take(exchange, intake, own));
      }
    }

    // Last, and in each store, so that no store's cursor is ever ahead of what it has.
    const ids = listed.map(({ id }) => id);
    const cursor = Math.max(...listed.map(({ seq }) => seq));
    for (const log of replica.logs) {
      writer.write(log.store.path, () => {
        if (log === replica.main) {
          log.noteListed(ids);
          log.add(outdone);
        } else log.noteListedIfHeld(ids);
        log.record({ cursor, stamp: server.stamps[0] });
      });
    }
    exchange.advance(listed.length);
    listed = listed.length < PAGE ? [] : await server.listAfter(cursor, PAGE);
  }
  writer.finish();
}

function judge({ machine }: Exchange, entry: Entry, copy?: LocalCopy): Verdict {
  // A store that was not mounted when the tombstone came still has the frame.
  if (copy?.frame && entry.removed && entry.removed === copy.tombstone?.reason) return { frame: 'server' };
  return reconcile(localEntry(entry.id, copy, machine), entry, machine);
}

/** `outdone` are the ids of which this machine has the later copy. */
function sift(exchange: Exchange, listed: Listing[]): { wanted: Wanted[]; outdone: string[] } {
  const { memory, scope } = exchange.replica;
  const copies = localCopies(
    memory.existing(),
    listed.map(({ id }) => id),
  );
  const wanted: Wanted[] = [];
  const outdone: string[] = [];
  for (const { seq, bytes, ...row } of listed) {
    const entry = checkedEntry(row);
    if (!entry || bytes > MAX_BODY_BYTES || (bytes === 0 && !entry.removed)) {
      exchange.result.skipped++;
      continue;
    }
    const copy = copies.get(entry.id);
    const { frame, pin } = judge(exchange, entry, copy);
    if (frame === 'here' || pin === 'here') outdone.push(entry.id);
    if (frame !== 'server' && pin !== 'server') continue;

    // A tombstone names no project, and is obeyed whatever is excluded.
    const project = entry.project && !exchange.isLeaving ? scope.homeOf(entry.project) : undefined;
    if (!project && !entry.removed) continue;
    const path = project ? (copy?.frame?.store.path ?? memory.pathFor(project)) : memory.globalPath;
    wanted.push({ entry, seq, bytes: frame === 'server' ? bytes : 0, path, project });
  }
  return { wanted, outdone };
}

/** They are checked and redacted here, which takes too long to do under the store's lock. */
async function fetchBodies({ server, machine, result }: Exchange, batch: Wanted[]): Promise<Arrival[]> {
  const numbers = batch.filter(({ bytes }) => bytes > 0).map(({ seq }) => seq);
  const bodies = numbers.length > 0 ? await server.bodies(numbers) : undefined;
  return batch.flatMap((wanted): Arrival | [] => {
    const { entry, bytes, project } = wanted;
    if (bytes === 0) return wanted;
    const body = bodies?.get(entry.id);
    if (!body) return [];
    if (!project) return { ...wanted, fingerprints: decodeTombstoneBody(body) };
    const frame = decodeFrameBody(entry, body, { project, here: machine });
    if (!frame) result.skipped++;
    return frame ? { ...wanted, frame } : [];
  });
}

/** One transaction. It judges again, since a hook or a command may have written while the bodies were fetched. */
function take(exchange: Exchange, intake: Intake, arrivals: Arrival[]): void {
  const { memory, logs } = exchange.replica;
  const work = () => {
    const copies = localCopies(
      memory.existing(),
      arrivals.map(({ entry }) => entry.id),
    );
    return arrivals
      .filter((arrival) => takeOne(exchange, intake, arrival, copies.get(arrival.entry.id)))
      .map(({ entry }) => entry.id);
  };
  // A store that this pull has created has no log until the next sync.
  const log = logs.find(({ store }) => store === intake.store);
  if (log) log.unlogged(work);
  else work();
}

/** Gives whether the store now has what the server said. */
function takeOne(exchange: Exchange, intake: Intake, arrival: Arrival, copy?: LocalCopy): boolean {
  const { entry, frame, fingerprints = [] } = arrival;
  const { id, removed, version } = entry;
  const { result } = exchange;
  const verdict = judge(exchange, entry, copy);
  if (removed) {
    if (removed === 'withdrawn' || verdict.frame !== 'server') return false;
    admitTombstone(intake.memory, { id, reason: removed, at: version, fingerprints });
    if (copy?.frame) result.pulled.removals++;
    return true;
  }

  let holder = copy?.frame?.store;
  if (verdict.frame === 'server' && frame) {
    if (!copy && isPastRetention(intake, entry)) return false;
    holder = admitFrame(intake, frame, copy);
    if (holder) result.pulled.frames++;
  }
  const bringsPin =
    verdict.frame === 'server' && (!copy?.frame || copy.tombstone) && (entry.pinned || entry.pinnedAt);
  if (holder && (verdict.pin === 'server' || bringsPin)) admitPin(holder, id, entry);
  if (verdict.pin === 'server' && entry.pinned !== copy?.frame?.pinned) result.pulled.pins++;
  return holder !== undefined;
}

/** The next hook would only remove it again. */
function isPastRetention({ memory }: Intake, { pinned, version }: Entry): boolean {
  const days = memory.settings.retention_days;
  return days > 0 && !pinned && version < Date.now() - days * DAY_MS;
}
