// Every statement that sync runs on the server. Each is its own transaction, so no lock outlasts a round trip.
import { randomUUID } from 'node:crypto';
import type { Connection } from './connection.js';
import type { Entry } from './entry.js';
import { SERVER_SCHEMA } from './schema.js';

/** The server no longer has all that this machine has seen there, or its schema has changed. */
export class ServerChanged extends Error {}

/** An entry as the server lists it, without its body. Nothing in it is to be trusted. */
export type Listing = Record<string, unknown> & { id: string; seq: number; bytes: number };

export interface ProjectCount {
  project: string;
  frames: number;
  from_here: number;
}

export interface MachineRow {
  name: string;
  synced_at: Date | null;
  behind: number;
}

const WITHDRAWN_AT_ONCE = 2000;

const IS_UNCHANGED = `version <= ${SERVER_SCHEMA}
  AND (SELECT count(*) FROM hive_mind.writes WHERE stamp = ANY ($1::uuid[])) = cardinality($1::uuid[])`;

const listing = (clauses: string) => `
  SELECT seq::float8, stamp, (SELECT coalesce(json_agg(e ORDER BY seq), '[]') FROM (
    SELECT id, seq, machine, project, version, digest, pinned, pinned_at AS "pinnedAt", removed,
      coalesce(octet_length(body), 0) AS bytes
    FROM hive_mind.entries ${clauses}) e) AS listed
  FROM hive_mind.head WHERE ${IS_UNCHANGED}`;

/** `change` numbers its rows from `claim.base`, and so runs under the head's lock. */
const writing = (change: string) => `
  WITH claim AS (
    UPDATE hive_mind.head SET version = ${SERVER_SCHEMA}, stamp = $2, seq = seq + $3 WHERE ${IS_UNCHANGED} RETURNING seq - $3 AS base, stamp
  ), noted AS (
    INSERT INTO hive_mind.writes SELECT stamp FROM claim
  ), changed AS (${change} RETURNING e.id)
  SELECT array(SELECT id FROM changed) AS ids FROM claim`;

const AFTER = listing('WHERE seq > $2 AND seq <= head.seq ORDER BY seq LIMIT $3');
const WITH_IDS = listing('WHERE id = ANY ($2)');

const PUT = writing(`
  INSERT INTO hive_mind.entries AS e (id, seq, machine, project, version, digest, pinned, pinned_at, removed, body)
  SELECT id, base + nth, machine, project, version, digest, pinned, "pinnedAt", removed, body
  FROM claim, json_to_recordset($4) AS sent (id text, nth integer, machine text, project text, version bigint,
    digest text, pinned boolean, "pinnedAt" bigint, removed text, body text)
  ON CONFLICT (id) DO UPDATE SET
    seq = excluded.seq, machine = excluded.machine, project = excluded.project, version = excluded.version,
    digest = excluded.digest, pinned = excluded.pinned, pinned_at = excluded.pinned_at, removed = excluded.removed,
    body = CASE WHEN excluded.removed IS NULL THEN coalesce(excluded.body, e.body) ELSE excluded.body END
  WHERE e.seq <= $5`);

const withdrawing = (condition: string) =>
  writing(`
  UPDATE hive_mind.entries e
  SET seq = base + nth, machine = $4, removed = 'withdrawn', project = NULL, digest = NULL, pinned = false, body = NULL
  FROM claim, (SELECT id, row_number() OVER () AS nth FROM (
    SELECT id FROM hive_mind.entries WHERE removed IS NULL AND ${condition} LIMIT $3) found) picked
  WHERE e.id = picked.id AND e.removed IS NULL`);

export class Server {
  /** The highest number given out, as of the latest listing. */
  head = 0;

  /** `stamps` are of writes that this machine has relied on. Each listing or write checks them, and replaces them. */
  constructor(
    private readonly connection: Connection,
    public stamps: string[] = [],
  ) {}

  listAfter(seq: number, limit: number): Promise<Listing[]> {
    return this.list(AFTER, seq, limit);
  }

  listIds(ids: string[]): Promise<Listing[]> {
    return this.list(WITH_IDS, ids);
  }

  /** By number, so an entry that has changed since it was listed is left for its next listing. */
  async bodies(numbers: number[]): Promise<Map<string, string | null>> {
    const rows = await this.connection.query<{ id: string; body: string | null }>(
      'SELECT id, body FROM hive_mind.entries WHERE seq = ANY ($1)',
      numbers,
    );
    return new Map(rows.map(({ id, body }) => [id, body]));
  }

  /** Writes each entry unless it has changed since the latest listing. A frame sent with no body keeps the one it has. */
  put(entries: (Entry & { body?: string })[]): Promise<string[]> {
    const rows = entries.map((entry, index) => ({ ...entry, nth: index + 1 }));
    return this.write(PUT, rows.length, JSON.stringify(rows), this.head);
  }

  /** Erases the frames of some projects or, with none named, those that came from `machine`. Gives their count. */
  async withdraw(machine: string, projects?: string[]): Promise<number> {
    const [sql, params] = projects
      ? [withdrawing('project = ANY ($5)'), [machine, projects]]
      : [withdrawing('machine = $4'), [machine]];
    for (let total = 0; ; ) {
      const { length } = await this.write(sql, WITHDRAWN_AT_ONCE, ...params);
      if (length === 0) return total;
      total += length;
    }
  }

  async countAfter(seq: number): Promise<number> {
    const [row] = await this.connection.query<{ count: string }>(
      'SELECT count(*) FROM hive_mind.entries WHERE seq > $1',
      seq,
    );
    return Number(row?.count);
  }

  projects(machine: string): Promise<ProjectCount[]> {
    return this.connection.query(
      `SELECT project, count(*)::integer AS frames, (count(*) FILTER (WHERE machine = $1))::integer AS from_here
       FROM hive_mind.entries WHERE removed IS NULL AND project IS NOT NULL GROUP BY project ORDER BY project`,
      machine,
    );
  }

  machines(): Promise<MachineRow[]> {
    return this.connection.query(
      `SELECT name, synced_at, greatest(h.seq - m.seq, 0)::float8 AS behind
       FROM hive_mind.machines m, hive_mind.head h ORDER BY synced_at DESC NULLS LAST, name`,
    );
  }

  /** Gives whether the name was free. */
  async claimName(name: string): Promise<boolean> {
    const sql = 'INSERT INTO hive_mind.machines (name) VALUES ($1) ON CONFLICT DO NOTHING RETURNING name';
    return (await this.connection.query(sql, name)).length > 0;
  }

  async releaseName(name: string): Promise<void> {
    await this.connection.query('DELETE FROM hive_mind.machines WHERE name = $1', name);
  }

  async checkIn(name: string, seq: number): Promise<void> {
    await this.connection.query(
      `INSERT INTO hive_mind.machines VALUES ($1, $2, now())
       ON CONFLICT (name) DO UPDATE SET seq = excluded.seq, synced_at = excluded.synced_at`,
      name,
      seq,
    );
  }

  private async list(sql: string, ...params: unknown[]): Promise<Listing[]> {
    type Row = { seq: number; stamp: string; listed: Listing[] };
    const [row] = await this.connection.query<Row>(sql, this.stamps, ...params);
    if (!row) throw new ServerChanged();
    this.head = row.seq;
    this.stamps = [row.stamp];
    return row.listed;
  }

  private async write(sql: string, numbers: number, ...params: unknown[]): Promise<string[]> {
    const stamp = randomUUID();
    const [row] = await this.connection.query<{ ids: string[] }>(sql, this.stamps, stamp, numbers, ...params);
    if (!row) throw new ServerChanged();
    this.stamps = [stamp];
    return row.ids;
  }
}
