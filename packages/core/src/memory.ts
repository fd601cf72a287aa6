import { existsSync } from 'node:fs';
import {
  dataPath,
  keysOf,
  keysOfLinked,
  linksOf,
  loadSettings,
  type MemoryRecord,
  ownStorePath,
  PERSONAL,
  type Project,
  type Settings,
  storePathFor,
} from '@hive-mind/shim-core/internal';
import { filingFor } from './projects/filing.js';
import { recordById } from './store/frames.js';
import { type OpenOptions, openForReading, openForWriting } from './store/open-store.js';
import { allProjectRows, projectRows, setFiling } from './store/projects.js';
import type { Store } from './store/store.js';
import { StoreError, UserError } from './store/store-error.js';

/** The projects of one store that a reader may see. */
export interface Shelf {
  store: Store;
  projects: number[];
}

export interface ShelfOptions {
  /** Add the personal frames. On by default. */
  personal?: boolean;
  /** Add the projects that the user has linked to this one. */
  linked?: boolean;
  /** Leaves out a linked project if it refuses any clone of it. */
  mayRead?(project: Project): boolean;
}

export interface MemoryOptions extends OpenOptions {
  readOnly?: boolean;
  /** A `.mind` file to use for projects in place of the usual ones. */
  store?: string;
}

/** One shelf for each store. */
function joined(shelves: Shelf[]): Shelf[] {
  const byStore = new Map<Store, number[]>();
  for (const { store, projects } of shelves) byStore.set(store, [...(byStore.get(store) ?? []), ...projects]);
  return [...byStore].map(([store, projects]) => ({ store, projects: [...new Set(projects)] }));
}

/** All the stores of one data folder, each opened when first needed. */
export class Memory {
  settings: Settings;
  readonly globalPath: string;
  private readonly stores = new Map<string, Store>();
  /** Finding a project's store can read `.git`, and an import asks once for each frame. */
  private readonly homes = new Map<string, string>();

  constructor(
    readonly dataDir: string,
    readonly options: MemoryOptions,
  ) {
    this.settings = loadSettings(dataDir);
    this.globalPath = dataPath(dataDir, 'store');
  }

  /** For a command that has just changed them. */
  reloadSettings(): void {
    this.settings = loadSettings(this.dataDir);
    this.homes.clear();
  }

  pathFor(project: Project): string {
    if (project.key === PERSONAL) return this.globalPath;
    const clone = `${project.key}\n${project.root}`;
    const path =
      this.options.store ?? this.homes.get(clone) ?? storePathFor(this.dataDir, this.settings, project);
    this.homes.set(clone, path);
    return path;
  }

  /** The path of every store that exists. */
  get paths(): string[] {
    const own = this.settings.own_store.map(ownStorePath);
    return [
      ...new Set([this.globalPath, this.options.store ?? this.globalPath, ...own, ...this.registered()]),
    ].filter(existsSync);
  }

  /** Lists another store in the global one, so that forget finds it after the settings have stopped naming it. */
  register(path: string): void {
    if (!this.registered().includes(path))
      this.writable(this.globalPath).run("INSERT OR IGNORE INTO meta VALUES ('store:' || ?, NULL)", path);
  }

  unregister(path: string): void {
    this.writable(this.globalPath).run("DELETE FROM meta WHERE key = 'store:' || ?", path);
  }

  private registered(): string[] {
    try {
      const rows = this.existing([this.globalPath])[0]?.all<{ path: string }>(
        "SELECT substr(key, 7) AS path FROM meta WHERE key GLOB 'store:*'",
      );
      return rows?.map(({ path }) => path) ?? [];
    } catch (error) {
      // Repair and purge ask for the paths of stores that cannot be read.
      if (error instanceof StoreError) return [];
      throw error;
    }
  }

  /** Creates the store if need be. */
  writable(path: string): Store {
    const opened = this.stores.get(path);
    if (opened) return opened;
    const store = openForWriting(path, this.options);
    setFiling(store, filingFor(this, path));
    this.stores.set(path, store);
    return store;
  }

  existing(paths = this.paths): Store[] {
    return [...new Set(paths)].flatMap((path) => {
      if (!this.options.readOnly) return existsSync(path) ? [this.writable(path)] : [];
      const store = this.stores.get(path) ?? openForReading(path, this.options);
      if (store) this.stores.set(path, store);
      return store ?? [];
    });
  }

  /** A project's frames and the personal ones. Frames from before it took its own store are still in the global one. */
  shelvesFor(project: Project, { personal = true, linked = false, mayRead }: ShelfOptions = {}): Shelf[] {
    const own = this.shelvesUnder(keysOf(this.settings, project.key), project, personal);
    const links = linked ? linksOf(this.settings, project.key) : [];
    return links.length === 0
      ? own
      : joined([...own, ...links.flatMap((link) => this.linked(link, mayRead))]);
  }

  private linked(entry: string, mayRead: ShelfOptions['mayRead'] = () => true): Shelf[] {
    const keys = keysOfLinked(this.settings, entry);
    try {
      const shelves = this.shelvesUnder(keys, { key: keys[0] ?? entry }, false);
      const clones = shelves.flatMap(({ store, projects }) =>
        allProjectRows(store).filter(({ no }) => projects.includes(no)),
      );
      return clones.every((clone) => mayRead(clone)) ? shelves : [];
    } catch (error) {
      // Another project's broken store must not cost this one its memory. `status` reports it.
      if (error instanceof StoreError) return [];
      throw error;
    }
  }

  private shelvesUnder(keys: string[], project: Project, personal: boolean): Shelf[] {
    return this.existing([this.globalPath, this.pathFor(project)]).map((store) => {
      const isGlobal = store.path === this.globalPath;
      const isSetAside = this.options.store !== undefined && store.path !== this.options.store;
      const own = isSetAside ? [] : projectRows(store, project, keys);
      const shared = personal && isGlobal ? projectRows(store, { key: PERSONAL }) : [];
      return { store, projects: [...new Set([...own, ...shared])] };
    });
  }

  /** Every project, but for those of which `mayRead` refuses any clone. */
  allShelves(mayRead: (project: Project) => boolean = () => true): Shelf[] {
    return this.existing().map((store) => {
      const rows = allProjectRows(store);
      const refused = new Set(rows.filter((row) => !mayRead(row)).map((row) => row.key));
      return { store, projects: rows.filter((row) => !refused.has(row.key)).map((row) => row.no) };
    });
  }

  find(id: string): { store: Store; record: MemoryRecord } | undefined {
    for (const store of this.existing()) {
      const record = recordById(store, id);
      if (record) return { store, record };
    }
    return undefined;
  }

  require(id: string): { store: Store; record: MemoryRecord } {
    const found = this.find(id);
    if (!found) throw new UserError(`No memory has the id ${id}.`);
    return found;
  }

  close(): void {
    for (const store of this.stores.values()) store.close();
    this.stores.clear();
  }
}
