import {
  appendPrivateLine,
  dataPath,
  parseObject,
  readIfExists,
  realPath,
  shortHash,
} from '@hive-mind/shim-core/internal';

/** One version of a memory entry or a skill, and the frame that mirrors it. */
export interface Mirrored {
  key: string;
  digest: string;
  id: string;
}

/** `trusted`: the user's own. `held`: it waits for review. `refused`: it is not to be mirrored. */
export type Verdict = 'trusted' | 'held' | 'refused';

interface Line {
  mirrored?: Mirrored;
  /** A key. */
  retired?: string;
  judged?: { digest: string; verdict: Verdict };
  /** A session id. */
  ended?: string;
  /** The id of a frame whose proposal was written or dismissed. */
  settled?: string;
  summary?: string;
}

export interface LedgerState {
  /** By key. */
  current: Map<string, Mirrored>;
  /** Every frame id that a key has had, oldest first. */
  lineages: Map<string, string[]>;
  /** By digest. */
  verdicts: Map<string, Verdict>;
  ended: Set<string>;
  settled: Set<string>;
  /** The compactions that we know of. */
  summaries: Set<string>;
}

/** What we remember about one profile: ids and digests, never text. It is only appended to, so races lose nothing. */
export class Ledger {
  /** The same however the profile's path is spelled. */
  readonly profileId: string;
  private readonly path: string;

  constructor(dataDir: string, home: string) {
    this.profileId = shortHash(realPath(home));
    this.path = dataPath(dataDir, 'sessions', 'hermes', `${this.profileId}.jsonl`);
  }

  record(line: Line): void {
    appendPrivateLine(this.path, line);
  }

  read(): LedgerState {
    const state: LedgerState = {
      current: new Map(),
      lineages: new Map(),
      verdicts: new Map(),
      ended: new Set(),
      settled: new Set(),
      summaries: new Set(),
    };
    for (const text of readIfExists(this.path)?.trim().split('\n') ?? []) {
      const { mirrored, retired, judged, ended, settled, summary }: Line = parseObject(text) ?? {};
      if (mirrored) {
        const { key, id } = mirrored;
        state.current.set(key, mirrored);
        state.lineages.set(key, [...new Set([...(state.lineages.get(key) ?? []), id])]);
      }
      if (retired) state.current.delete(retired);
      if (judged) state.verdicts.set(judged.digest, judged.verdict);
      if (ended) state.ended.add(ended);
      if (settled) state.settled.add(settled);
      if (summary) state.summaries.add(summary);
    }
    return state;
  }
}
