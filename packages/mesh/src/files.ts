// Beside the database, each project has two small files, so that a hook with nothing to hear need not open it.
import { existsSync, readFileSync, renameSync, rmdirSync, rmSync } from 'node:fs';
import {
  appendPrivateLine,
  dataPath,
  deleteFile,
  ifExists,
  listDir,
  onceReleased,
  parseObject,
  readIfExists,
  shortHash,
  writePrivateFile,
} from '@hive-mind/shim-core/internal';
import type { ProcessMark } from './processes.js';
import type { Pane } from './terminals/panes.js';

export const databasePath = (dataDir: string): string => dataPath(dataDir, 'mesh', 'mesh.db');
const bulletinPath = (dataDir: string, key: string) => dataPath(dataDir, 'mesh', `${shortHash(key)}.json`);
const sheetPath = (dataDir: string, key: string) => dataPath(dataDir, 'mesh', `${shortHash(key)}.jsonl`);

/** What a hook reads to know whether the database has anything for it. */
export interface Bulletin {
  /** It changes whenever something happens that a peer may be told. */
  version: number;
  /** There is something that even a session which missed its briefing should hear. */
  hasNews: boolean;
  /** When the last lock expires. */
  lockedUntil: number;
}

export function readBulletin(dataDir: string, key: string): Bulletin {
  const written = parseObject(readIfExists(bulletinPath(dataDir, key)) ?? '{}');
  return { version: 0, hasNews: false, lockedUntil: 0, ...written };
}

export function postBulletin(dataDir: string, key: string, bulletin: Bulletin): void {
  const [path, text] = [bulletinPath(dataDir, key), JSON.stringify(bulletin)];
  if (readIfExists(path) !== text) writePrivateFile(path, text);
}

/** A session's sign of life. */
export interface SignIn {
  host: string;
  session: string;
  state: 'idle' | 'busy' | 'exited';
  at: number;
  checkout?: string;
  process?: ProcessMark;
  /** The name that `run --peer` gave the session's host. */
  runAs?: string;
  /** The process ends with this session. */
  hasOwnProcess?: boolean;
  /** The environment variable that names the session to the commands that it runs. */
  variable?: string;
  /** The tmux pane that its process is in. */
  pane?: Pane;
  wakeAddress?: string;
  /** The user has typed a prompt. */
  isTyped?: boolean;
}

/** The line waits on the project's sheet for whoever opens the database next. */
export function signIn(dataDir: string, key: string, line: SignIn): void {
  appendPrivateLine(sheetPath(dataDir, key), line);
}

export const hasSignIns = (dataDir: string, key: string): boolean => existsSync(sheetPath(dataDir, key));

/** Empties the sheet, and gives each session's lines as one. Call it under the database's write lock. */
export function takeSignIns(dataDir: string, key: string): SignIn[] {
  if (!hasSignIns(dataDir, key)) return [];
  // Renamed first, so that a hook which signs meanwhile starts a new sheet.
  const taken = `${sheetPath(dataDir, key)}.taken`;
  onceReleased(() => renameSync(sheetPath(dataDir, key), taken));
  const lines = readFileSync(taken, 'utf8').split('\n').map(parseObject) as (SignIn | undefined)[];
  deleteFile(taken);
  const latest = new Map<string, SignIn>();
  for (const line of lines) {
    const key = `${line?.host} ${line?.session}`;
    if (line?.session) latest.set(key, { ...line, isTyped: line.isTyped || latest.get(key)?.isTyped });
  }
  return [...latest.values()];
}

/** The sheet goes even if the project has no row yet, and so does a copy that a killed process was taking. */
export function deleteProjectFiles(dataDir: string, key: string): void {
  for (const name of listDir(dataPath(dataDir, 'mesh')))
    if (name.startsWith(`${shortHash(key)}.`)) rmSync(dataPath(dataDir, 'mesh', name), { force: true });
}

/** Deletes the mesh of every project, and nothing that another program keeps in the same folder. */
export function deleteMeshFiles(dataDir: string): void {
  const dir = dataPath(dataDir, 'mesh');
  for (const name of listDir(dir)) {
    if (/^(?:mesh\.db(?:-wal|-shm)?$|\w{14}\.json)/.test(name)) deleteFile(dataPath(dataDir, 'mesh', name));
  }
  if (listDir(dir).length === 0) ifExists(() => rmdirSync(dir));
}
