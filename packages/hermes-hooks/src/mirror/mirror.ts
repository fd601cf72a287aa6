import { existsSync } from 'node:fs';
import { join } from 'node:path';
import {
  EVERYWHERE,
  encodeNote,
  loadPolicy,
  PERSONAL,
  shortHash,
  writeToSpool,
} from '@hive-mind/shim-core/internal';
import { isRemotePlatform } from '../access.js';
import { Ledger, type LedgerState, type Mirrored } from '../ledger.js';
import { readStateDb } from '../state-db.js';
import { HERMES } from '../traits.js';
import type { Item } from './item.js';
import { memoryItems } from './memory-files.js';
import { skillItems } from './skills.js';

const GATEWAY_FILES = ['gateway.pid', 'gateway_state.json'];
/** As many frame ids as a label holds. */
const LINEAGE_LENGTH = 12;

/** Keeps one profile's memory entries and skills in the store, as personal frames. */
export class Mirror {
  readonly ledger: Ledger;

  constructor(
    private readonly dataDir: string,
    readonly home: string,
  ) {
    this.ledger = new Ledger(dataDir, home);
  }

  /** Adds what is new and can be trusted, and retires what is gone. */
  sync(): void {
    if (loadPolicy(this.dataDir).whyNotCapture(EVERYWHERE)) return;
    const state = this.ledger.read();
    const items = this.items();
    for (const mirrored of state.current.values()) {
      const isThere = items.some(({ key, digest }) => key === mirrored.key && digest === mirrored.digest);
      if (!isThere) this.retire(mirrored);
    }
    for (const item of this.unmirrored(items, state).trusted) this.add(item, state);
  }

  /** The review queue. It is worked out from Hermes's files, so we keep no copy of what a stranger wrote. */
  waiting(): Item[] {
    return this.unmirrored(this.items(), this.ledger.read()).waiting;
  }

  private items(): Item[] {
    const items = [...memoryItems(this.home), ...skillItems(this.home)];
    return [...new Map(items.map((item) => [item.key, item])).values()];
  }

  private unmirrored(
    items: Item[],
    { current, verdicts }: LedgerState,
  ): Record<'trusted' | 'waiting', Item[]> {
    const fresh = items.filter(({ key, digest }) => current.get(key)?.digest !== digest);
    const isUnseen = ({ digest }: Item) => !verdicts.has(digest);
    const unseen = fresh.some(isUnseen) && this.hasRemotePlatform() ? 'held' : 'trusted';
    const judged = (verdict: string) =>
      fresh.filter(({ digest }) => (verdicts.get(digest) ?? unseen) === verdict);
    return { trusted: judged('trusted'), waiting: judged('held') };
  }

  private hasRemotePlatform(): boolean {
    if (GATEWAY_FILES.some((file) => existsSync(join(this.home, file)))) return true;
    try {
      return readStateDb(this.home, (db) => db.platforms().some(isRemotePlatform)) ?? false;
    } catch {
      // A history that cannot be read may hold anyone.
      return true;
    }
  }

  private add({ key, digest, text, file, labels }: Item, { lineages }: LedgerState): void {
    const lineage = lineages.get(key) ?? [];
    // A retired id is gone for good, so a text that comes back needs a new one.
    const id = shortHash('mirror', this.ledger.profileId, key, digest, String(lineage.length));
    const history = labels?.skill_id && { skill_lineage: lineage.slice(-LINEAGE_LENGTH).join(' ') };
    const frame = encodeNote({
      kind: labels?.skill_id ? 'skill' : 'note',
      origin: 'hook',
      author: 'agent',
      text,
      ...HERMES,
      project: { key: PERSONAL },
      importance: 'critical',
      labels: { mirror_of: file, ...labels, ...history },
    });
    if (frame.content) writeToSpool(this.dataDir, { kind: 'frame', frame: { ...frame, id } });
    this.ledger.record({ mirrored: { key, digest, id } });
  }

  private retire({ key, id }: Mirrored): void {
    writeToSpool(this.dataDir, { kind: 'retraction', project: { key: PERSONAL }, id });
    this.ledger.record({ retired: key });
  }
}
