import { isUtf8 } from 'node:buffer';
import { lstatSync, readFileSync, statSync } from 'node:fs';
import { dataPath, expandHome } from './data-dir.js';
import { isRecord, type JsonObject } from './json.js';
import { isPauseList, type Pause, pausesAfter } from './pauses.js';
import { ifExists } from './private-files.js';

export const EAGERNESS = ['quiet', 'balanced', 'eager'] as const;

export interface Settings {
  capture: boolean;
  /** Keep the lines that identify a failed command's error. No other tool output is kept. */
  capture_failures: boolean;
  inject: boolean;
  /** When a command fails as one did before, say what mended it. */
  failure_hints: boolean;
  paused: boolean;
  /** We keep this one up to date. */
  pauses: Pause[];
  /** How good a match must be to be injected with a prompt. */
  eagerness: (typeof EAGERNESS)[number];
  /** Globs of folders where nothing is captured or injected. */
  exclude: string[];
  /** If not empty, the only folders where anything is. */
  allow: string[];
  /** The only hosts that may read a project, by its key or folder. */
  project_hosts: Record<string, string[]>;
  /** Project folders that keep their memory in a store of their own. */
  own_store: string[];
  /** For a project's key, the projects that it shares recall with, both ways. */
  linked_projects: Record<string, string[]>;
  /** For a key that a project once had, the key that its memory is filed under. */
  merged_projects: Record<string, string>;
  agents_search_all_projects: boolean;
  /** Lets an agent erase many frames or entities in one call. */
  agents_bulk_wipe: boolean;
  /** Lets an agent ingest URLs, and files outside its project. */
  agents_ingest_outside: boolean;
  /** Hosts whose automatic recall reaches beyond the current project. */
  recall_all_projects: string[];
  /** Also write the briefing into the project, for a host that reads a rules file. */
  rules_file: boolean;
  /** Live sessions in one project see each other. */
  mesh: boolean;
  /** Sync when a session ends, in a process of its own. */
  sync_after_session: boolean;
  /** Learn from sessions once they are over, in a process of its own. */
  learn_after_session: boolean;
  /** 0 keeps everything. */
  retention_days: number;
  briefing_bytes: number;
  prompt_bytes: number;
}

export class SettingsError extends Error {
  override name = 'SettingsError';
}

export interface Setting<T> {
  fallback: T;
  expects: string;
  accepts(value: unknown): boolean;
}

const isNames = (value: unknown) =>
  Array.isArray(value) && value.every((name) => name && typeof name === 'string');
const flag = (fallback: boolean): Setting<boolean> => ({
  fallback,
  expects: 'true or false',
  accepts: (value) => typeof value === 'boolean',
});
export const wholeFrom = (fallback: number, min: number, max: number): Setting<number> => ({
  fallback,
  expects: `a whole number from ${min} to ${max}`,
  accepts: (value) => Number.isInteger(value) && Number(value) >= min && Number(value) <= max,
});
export const listOf = (what: string): Setting<string[]> => ({
  fallback: [],
  expects: `a list of ${what}`,
  accepts: isNames,
});
/** No shell reads these, so a variable, a quotation mark, `~name` or `{a,b}` would match no folder. */
const isUnexpanded = (entry: string) =>
  /^["'$]|^~[^\\/]|\$[{(]|\$[A-Z_]{2}|%[A-Z_]+%|\{[^{},]*,[^{}]*\}/.test(expandHome(entry.trim()));
const folders: Setting<string[]> = {
  fallback: [],
  expects: 'a list of folders, with no quotation marks or {a,b} in them, and no variable but ~ or $HOME',
  accepts: (value) => isNames(value) && !(value as string[]).some(isUnexpanded),
};
const listPerProject = (of: string): Setting<Record<string, string[]>> => ({
  fallback: {},
  expects: `an object that gives each project a list of ${of}`,
  accepts: (value) => isRecord(value) && Object.values(value).every(isNames),
});

/** Hosts replace an injection of over 10,000 bytes with a preview. */
export const MAX_INJECTION_BYTES = 9500;

export const SETTINGS: { [Key in keyof Settings]: Setting<Settings[Key]> } = {
  capture: flag(true),
  capture_failures: flag(true),
  inject: flag(true),
  failure_hints: flag(true),
  paused: flag(false),
  pauses: { fallback: [], expects: 'a list of [from, to] times', accepts: isPauseList },
  eagerness: {
    fallback: 'balanced',
    expects: 'quiet, balanced or eager',
    accepts: (value) => EAGERNESS.some((level) => level === value),
  },
  exclude: folders,
  allow: folders,
  project_hosts: listPerProject('hosts'),
  own_store: folders,
  linked_projects: listPerProject('projects'),
  merged_projects: {
    fallback: {},
    expects: 'an object that gives each old project the name of its new one',
    accepts: (value) => isRecord(value) && isNames(Object.values(value)),
  },
  agents_search_all_projects: flag(false),
  agents_bulk_wipe: flag(false),
  agents_ingest_outside: flag(false),
  recall_all_projects: listOf('hosts'),
  rules_file: flag(false),
  mesh: flag(true),
  sync_after_session: flag(false),
  learn_after_session: flag(false),
  retention_days: wholeFrom(0, 0, 36_500),
  briefing_bytes: wholeFrom(6000, 0, MAX_INJECTION_BYTES),
  prompt_bytes: wholeFrom(2500, 0, MAX_INJECTION_BYTES),
};

/** The file may have been edited by hand, and then its time is all that tells when a pause began or ended. */
export function withPauses(written: JsonObject, changedAt: () => number): JsonObject {
  const pauses = isPauseList(written.pauses ?? []) ? pausesAfter(written, changedAt) : [];
  return pauses.length > 0 ? { ...written, pauses } : written;
}

/** What the user wrote in `config.json`, unchecked. */
export function readSettingsFile(dataDir: string): JsonObject {
  const path = dataPath(dataDir, 'config');
  if (!lstatSync(path, { throwIfNoEntry: false })) return {};
  const bytes = ifExists(() => readFileSync(path)) ?? Buffer.alloc(0);
  // A folder's name that was misread would no longer be excluded.
  if (!isUtf8(bytes))
    throw new SettingsError(`${path} is not UTF-8. Nothing is captured or injected until it is saved so.`);
  const text = bytes.toString().replace('\ufeff', '').trimEnd();
  // A crash or a full disk leaves a file so, and it may have held exclusions.
  if (!text)
    throw new SettingsError(
      `${path} is empty, or a link to nothing. Nothing is captured or injected until it is restored or deleted.`,
    );
  try {
    const written: unknown = JSON.parse(text);
    if (isRecord(written)) return withPauses(written, () => statSync(path).mtimeMs);
  } catch (error) {
    const position = /position (\d+)/.exec(String(error))?.[1];
    const where = position ? `, line ${text.slice(0, Number(position)).split('\n').length},` : '';
    throw new SettingsError(
      `${path}${where} is not valid JSON. Nothing is captured or injected until it is mended.`,
    );
  }
  throw new SettingsError(`${path} must hold a JSON object.`);
}

export function resolveSetting<T>(written: JsonObject, name: string, setting: Setting<T>): T {
  const value = written[name] ?? setting.fallback;
  if (!setting.accepts(value))
    throw new SettingsError(`"${name}" in config.json must be ${setting.expects}.`);
  return value as T;
}

export function resolveSettings(written: JsonObject): Settings {
  const entries = Object.entries<Setting<unknown>>(SETTINGS).map(([name, setting]) => [
    name,
    resolveSetting(written, name, setting),
  ]);
  return Object.fromEntries(entries) as Settings;
}

/** Throws rather than guess: a file that cannot be read may hold exclusions. */
export const loadSettings = (dataDir: string): Settings => resolveSettings(readSettingsFile(dataDir));

export const isDisabledByEnv = (): boolean =>
  ['1', 'true', 'yes'].includes(process.env.HIVE_MIND_DISABLE?.toLowerCase() ?? '');
