// A home folder as a release left it, in one file that every later version must be able to work from.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { openDatabase } from '@hive-mind/core';
import { shortHash } from '@hive-mind/shim-core/internal';
import { REPO, type Sandbox } from './sandbox.js';

export const KEPT_DIR = join(REPO, 'tests/fixtures/releases');
/** Stands for the home folder. */
export const KEPT_HOME = '/home/user';
/** From the home folder. */
export const KEPT_HERMES_PROFILE = '.hermes';

/** The tables of the schema `hive_mind`. Each list is what `json_populate_recordset` takes. */
export type ServerRows = Record<'head' | 'writes' | 'entries' | 'machines', object[]>;

export interface KeptHome {
  version: string;
  written_at: string;
  /** Each project's remote, by its folder. */
  repositories: Record<string, string>;
  /** By path from the home folder. A database is gzipped, in base64. */
  files: Record<string, string | { database: string }>;
  /** What that version printed when asked, in the first project's folder. */
  answers: { args: string[]; output: unknown[] }[];
  /** What the sync server held after this home's last sync. */
  server: ServerRows;
}

export type Replacements = [from: string, to: string][];

export const replaced = (text: string, replacements: Replacements): string =>
  replacements.reduce((result, [from, to]) => result.replaceAll(from, to), text);

/** A Hermes profile's ledger is named by a hash of the profile's path, so its name must move too. */
export function moveHome(from: string, to: string): Replacements {
  const ledger = (home: string) => `hermes/${shortHash(`${home}/${KEPT_HERMES_PROFILE}`)}.jsonl`;
  return [
    [from, to],
    [ledger(from), ledger(to)],
  ];
}

/** Needs no knowledge of the schema, so it serves for every version's. */
function replaceInDatabase(path: string, replacements: Replacements): void {
  const db = openDatabase(path, { readOnly: false, timeout: 0 });
  db.exec('PRAGMA secure_delete = ON');
  const columns = db
    .prepare(
      `SELECT t.name AS tableName, c.name AS columnName FROM pragma_table_list t, pragma_table_info(t.name) c
       WHERE t.type = 'table' AND t.name NOT GLOB 'sqlite_*' AND c.type IN ('TEXT', 'ANY')`,
    )
    .all();
  for (const { tableName, columnName } of columns) {
    const update = db.prepare(
      `UPDATE "${tableName}" SET "${columnName}" = replace("${columnName}", :old, :new) WHERE instr("${columnName}", :old)`,
    );
    for (const [from, to] of replacements) update.run({ old: from, new: to });
  }
  db.exec('VACUUM; PRAGMA wal_checkpoint(TRUNCATE)');
  db.close();
}

/** Changes a database in place. Throws if any of what was to be replaced is left. */
export function keepFile(path: string, replacements: Replacements): KeptHome['files'][string] {
  const text = readFileSync(path, 'utf8');
  if (!text.startsWith('SQLite format 3')) return replaced(text, replacements);
  replaceInDatabase(path, replacements);
  const bytes = readFileSync(path);
  for (const [from] of replacements)
    if (bytes.includes(from)) throw new Error(`${path} still holds ${from}.`);
  return { database: gzipSync(bytes).toString('base64') };
}

/** What `mcp call` prints holds the tool's result as JSON in a string, and a failure still exits with 0. */
export function toolResult(envelope: { isError?: boolean; content?: { text: string }[] }): unknown {
  const text = envelope.content?.[0]?.text;
  if (envelope.isError || text === undefined) throw new Error(`A tool failed: ${JSON.stringify(envelope)}`);
  return JSON.parse(text);
}

export interface RestoredHome {
  /** Runs `hive-mind` on the day that the home was kept, since locks and messages expire. Gives each JSON value printed, or a tool's result. */
  ask(args: string[]): unknown[];
}

export function restoreHome(box: Sandbox, { files, repositories, written_at }: KeptHome): RestoredHome {
  const toHere = moveHome(KEPT_HOME, box.home);
  const [cwd] = Object.entries(repositories).map(([folder, remote]) => box.repo(folder, remote));
  for (const [path, content] of Object.entries(files)) {
    if (typeof content === 'string') box.write(replaced(path, toHere), replaced(content, toHere));
    else replaceInDatabase(box.write(path, gunzipSync(Buffer.from(content.database, 'base64'))), toHere);
  }
  const age = Date.now() - Date.parse(written_at);
  const clock = box.write('../clock.cjs', `const { now } = Date;\nDate.now = () => now() - ${age};\n`);
  return {
    ask(args) {
      const env = { NODE_OPTIONS: `--require ${JSON.stringify(clock)}` };
      const { code, stdout, stderr } = box.command('hive-mind', [...args, '--json'], { cwd, env });
      if (code !== 0) throw new Error(`${args.join(' ')} failed: ${stderr || stdout}`);
      const values = stdout
        .replaceAll(box.home, KEPT_HOME)
        .trim()
        .split(/\n(?=\{)/);
      const printed = values.map((value) => JSON.parse(value));
      return args[0] === 'mcp' ? printed.map(toolResult) : printed;
    },
  };
}
