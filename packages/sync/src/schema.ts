import { UserError } from '@hive-mind/core';
import { describeAddress } from './address.js';
import { type Connection, ServerError } from './connection.js';

/**
 * The tables are those of version 1, whose machines would drop what a frame says of its origin and author. So a write
 * raises the version, and they stop until they are upgraded.
 */
export const SERVER_SCHEMA = 2;
/** "HIVE" */
const CREATION_LOCK = 0x48495645;
const UNDEFINED_TABLE = '42P01';

// One statement, and so one transaction. An administrator may have made the empty schema for a user who cannot.
const CREATE = `DO $$ BEGIN
  PERFORM pg_advisory_xact_lock(${CREATION_LOCK});
  IF EXISTS (SELECT FROM pg_tables WHERE schemaname = 'hive_mind' AND tablename = 'head') THEN RETURN; END IF;
  IF NOT EXISTS (SELECT FROM pg_namespace WHERE nspname = 'hive_mind') THEN CREATE SCHEMA hive_mind; END IF;

  -- One row. A writer takes its numbers from it and holds its lock until it commits, so numbers become visible in order.
  CREATE TABLE hive_mind.head (version integer NOT NULL, seq bigint NOT NULL, stamp uuid NOT NULL);
  -- A random stamp for each write. A server that lacks one which a machine has seen was wiped or restored.
  CREATE TABLE hive_mind.writes (stamp uuid PRIMARY KEY);
  INSERT INTO hive_mind.head VALUES (${SERVER_SCHEMA}, 0, md5(random()::text || clock_timestamp())::uuid);
  INSERT INTO hive_mind.writes SELECT stamp FROM hive_mind.head;

  -- A row for each frame, changed in place: with no history here, erasing the row erases the text.
  CREATE TABLE hive_mind.entries (
    id text COLLATE "C" PRIMARY KEY,
    seq bigint NOT NULL UNIQUE,
    machine text COLLATE "C" NOT NULL,
    project text COLLATE "C",
    version bigint NOT NULL,
    digest text,
    pinned boolean NOT NULL,
    pinned_at bigint NOT NULL,
    removed text,
    -- JSON, kept as text because jsonb refuses NUL and half a surrogate pair.
    body text
  );
  CREATE INDEX ON hive_mind.entries (project, machine) WHERE removed IS NULL;
  -- The planner's statistics would keep samples of the text.
  ALTER TABLE hive_mind.entries ALTER body SET STATISTICS 0;

  CREATE TABLE hive_mind.machines (name text PRIMARY KEY, seq bigint NOT NULL DEFAULT 0, synced_at timestamptz);
END $$`;

export async function createSchema(connection: Connection): Promise<void> {
  const [row] = await connection.query<{ server_encoding: string }>('SHOW server_encoding');
  if (!['UTF8', 'SQL_ASCII'].includes(row?.server_encoding ?? '')) {
    throw new UserError(
      `${describeAddress(connection.address)} cannot hold every character. Use a database made with ENCODING 'UTF8'.`,
    );
  }
  await connection.query(CREATE);
}

/** Later versions must keep `hive_mind.head.version`, which is all that this reads. */
export async function checkSchema(connection: Connection): Promise<void> {
  const server = describeAddress(connection.address);
  const [head] = await connection
    .query<{ version: number }>('SELECT version FROM hive_mind.head')
    .catch((error) => {
      if (error instanceof ServerError && error.code === UNDEFINED_TABLE) return [];
      throw error;
    });
  // Whoever dropped them may have meant it, so only the user puts memory back.
  if (!head) throw new UserError(`${server} has lost hive-mind's tables. \`sync init\` makes them again.`);
  if (head.version > SERVER_SCHEMA) {
    throw new UserError(
      `${server} has schema ${Number(head.version)}, from a newer hive-mind, and this one knows ${SERVER_SCHEMA}. Upgrade hive-mind on this machine. Its memory waits here until then.`,
    );
  }
}
