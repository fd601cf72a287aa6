import { fingerprintsOf } from '@hive-mind/core';
import { encodeFrameBody, encodeTombstoneBody, inBatches, MAX_BODY_BYTES } from './body.js';
import { checkedEntry, type Entry, localEntry } from './entry.js';
import { type Exchange, PAGE, type Tally } from './exchange.js';
import { type LocalCopy, localCopies } from './local/copies.js';
import { amended, reconcile } from './reconcile.js';

interface Offer {
  entry: Entry;
  copy: LocalCopy;
}

interface Change {
  entry: Entry;
  kind: keyof Tally;
  body?: string;
}

/** Offers every logged change to the server. A change leaves the log only once the server has answered. */
export async function push(exchange: Exchange): Promise<void> {
  for (const log of exchange.replica.logs) {
    // What is logged meanwhile waits for the next round, so that this ends whatever the server answers.
    for (let left = log.length; left > 0; left -= PAGE) {
      const { ids, last } = log.oldest(Math.min(left, PAGE));
      const overtaken = await send(exchange, await changesFor(exchange, offersOf(exchange, ids)));
      log.store.transaction(() => {
        log.add(overtaken);
        log.drop(last);
        log.record({ stamp: exchange.server.stamps[0] });
      });
      exchange.advance(ids.length);
    }
  }
}

/** What may leave. Of the rest, not even an id is sent: a note's id is a hash of its text. */
function offersOf({ replica, machine, isLeaving, result }: Exchange, ids: string[]): Offer[] {
  const { memory, scope, main } = replica;
  const copies = localCopies(memory.existing(), ids);
  const listed = main.listedAmong(ids.filter((id) => copies.get(id)?.tombstone));
  const mayLeave = (id: string, { frame, tombstone }: LocalCopy) => {
    if (tombstone || !frame) return listed.has(id);
    return !isLeaving && scope.mayLeave(frame.whereabouts);
  };
  return ids.flatMap((id) => {
    const copy = copies.get(id);
    if (!copy || !mayLeave(id, copy)) return [];
    const entry = checkedEntry(localEntry(id, copy, machine) ?? {});
    if (!entry) result.skipped++;
    return entry ? { entry, copy } : [];
  });
}

async function changesFor(
  { replica, server, machine, result }: Exchange,
  offers: Offer[],
): Promise<Change[]> {
  if (offers.length === 0) return [];
  const listed = await server.listIds(offers.map(({ entry }) => entry.id));
  // A row that is not valid counts as absent, so a sound copy mends it.
  const there = new Map(listed.map((row) => [row.id, checkedEntry(row)]));
  const removed = offers.filter(({ entry }) => entry.removed).map(({ entry }) => entry.id);
  const fingerprints = replica.memory.existing().flatMap((store) => fingerprintsOf(store, removed));

  return offers.flatMap(({ entry: here, copy }): Change | [] => {
    const verdict = reconcile(here, there.get(here.id), machine);
    const entry = amended(here, there.get(here.id), verdict);
    if (verdict.frame !== 'here') return verdict.pin === 'here' ? { entry, kind: 'pins' } : [];
    if (here.removed || !copy.frame) {
      const own = fingerprints.filter(({ id }) => id === here.id).map(({ fingerprint }) => fingerprint);
      return { entry, kind: 'removals', body: encodeTombstoneBody(own) };
    }
    const body = encodeFrameBody(copy.frame);
    if (Buffer.byteLength(body) <= MAX_BODY_BYTES) return { entry, kind: 'frames', body };
    result.skipped++;
    return [];
  });
}

/** Gives the ids that another machine wrote first. They are judged again. */
async function send({ server, result }: Exchange, changes: Change[]): Promise<string[]> {
  const overtaken: string[] = [];
  for (const batch of inBatches(changes, ({ body = '' }) => Buffer.byteLength(body))) {
    const written = new Set(await server.put(batch.map(({ entry, body }) => ({ ...entry, body }))));
    for (const { entry, kind } of batch) {
      if (written.has(entry.id)) result.pushed[kind]++;
      else overtaken.push(entry.id);
    }
  }
  return overtaken;
}
