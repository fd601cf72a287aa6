import { existsSync } from 'node:fs';
import {
  dataPath,
  keysOfLinked,
  linksOf,
  loadPolicy,
  type MemoryRecord,
  mergedKeys,
  ownStorePath,
  PERSONAL,
  type Policy,
  type Project,
  type Reader,
  type Reason,
  type Settings,
  storePathFor,
} from '@hive-mind/shim-core/internal';
import type { UpkeepOf } from './feature.js';
import { keyResolverFor } from './projects/key-resolver.js';
import { rowsOfParts } from './store/former-keys.js';
import { selectRecords } from './store/frames.js';
import { noteLoss } from './store/loss.js';
import { type OpenOptions, openForReading, openForWriting } from './store/open-store.js';
import { allProjectRows, projectRows, projectRowsNumbered, setKeyResolver } from './store/projects.js';
import { judgeFramesOf } from './store/readable.js';
import type { Store } from './store/store.js';
import { StoreError, UserError } from './store/store-error.js';
import { storeExists } from './store/store-files.js';

export type Upkeep = UpkeepOf<Memory>;

/** A data folder, and the features that keep things in it. */
export interface DataFolder {
  dataDir: string;
  features: readonly Upkeep[];
}

/** The projects of one store that are open to a reader. Each frame of theirs is still judged as it is read. */
export interface View {
  store: Store;
  projects: number[];
}

export interface ViewOptions {
  /** Add the personal frames. On by default. */
  personal?: boolean;
  /** Add the projects that the user has linked to this one. */
  linked?: boolean;
}

export interface MemoryOptions extends OpenOptions {
  readOnly?: boolean;
  /** For what the user should hear although the command goes on. */
  notify?(message: string): void;
  /** A `.mind` file to use for projects in place of the usual ones. */
  store?: string;
}

/** One view for each store. */
function joined(views: View[]): View[] {
  const byStore = new Map<Store, number[]>();
  for (const { store, projects } of views) byStore.set(store, [...(byStore.get(store) ?? []), ...projects]);
  return [...byStore].map(([store, projects]) => ({ store, projects: [...new Set(projects)] }));
}

/** All the stores of one data folder, each opened when first needed, as one reader may see them. `openMemory` makes it. */
export class Memory implements DataFolder {
  policy: Policy;
  readonly dataDir: string;
  readonly features: readonly Upkeep[];
  readonly globalPath: string;
  private readonly stores = new Map<string, Store>();
  /** Finding a project's store can read `.git`, and an import asks once for each frame. */
  private readonly homes = new Map<string, string>();

  constructor(
    { dataDir, features }: DataFolder,
    public reader: Reader,
    readonly options: MemoryOptions,
  ) {
    this.dataDir = dataDir;
    this.features = features;
    this.policy = loadPolicy(dataDir);
    this.globalPath = dataPath(dataDir, 'store');
  }

  get settings(): Settings {
    return this.policy.settings;
  }

  /** Does some work, which must not be async, with the eyes of another reader. */
  as<Result>(reader: Reader, work: () => Result): Result {
    const own = this.reader;
    this.reader = reader;
    try {
      return work();
    } finally {
      this.reader = own;
    }
  }

  /** For a command that has just changed them. */
  reloadSettings(): void {
    this.policy = loadPolicy(this.dataDir);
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
    ].filter(storeExists);
  }

  /** Lists another store in the global one, so that forget finds it after the settings have stopped naming it. */
  register(path: string): void {
    if (!this.registered().includes(path))
      this.writable(this.globalPath).run("INSERT OR IGNORE INTO meta VALUES ('store:' || ?, NULL)", path);
  }

  unregister(path: string): void {
    this.writable(this.globalPath).run("DELETE FROM meta WHERE key = 'store:' || ?", path);
  }

  /** The stores that were written to once, whether or not they are still there. */
  registered(): string[] {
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

  get opened(): Store[] {
    return [...this.stores.values()];
  }

  /** Creates the store if need be. */
  writable(path: string): Store {
    const opened = this.stores.get(path);
    if (opened) return opened;
    const isGone = path !== this.globalPath && !existsSync(path) && this.registered().includes(path);
    const store = this.adopt(openForWriting(path, this.options));
    store.flushFully();
    setKeyResolver(store, keyResolverFor(this, path));
    if (isGone) noteLoss(store);
    for (const feature of this.features) feature.onOpen?.(this, store);
    return store;
  }

  existing(paths = this.paths): Store[] {
    return [...new Set(paths)].flatMap((path) => {
      if (!this.options.readOnly) return storeExists(path) ? [this.writable(path)] : [];
      const store = this.stores.get(path) ?? openForReading(path, this.options);
      return store ? this.adopt(store) : [];
    });
  }

  private adopt(store: Store): Store {
    if (!this.stores.has(store.path)) judgeFramesOf(store, this);
    this.stores.set(store.path, store);
    return store;
  }

  /** Why the reader gets nothing of a project, if so. A rule may name any of its clones. */
  whyClosed(
    project: Project,
    views = this.viewsUnder(mergedKeys(this.settings, project.key), project, false),
  ): Reason | undefined {
    const clones = views.flatMap(({ store, projects }) => projectRowsNumbered(store, projects));
    return this.policy.whyNotOpen(
      this.reader,
      project.root || clones.length === 0 ? [project, ...clones] : clones,
    );
  }

  /** A project's frames and the personal ones. Frames from before it took its own store are still in the global one. */
  viewsOf(project: Project, { personal = true, linked = false }: ViewOptions = {}): View[] {
    const own = this.viewsUnder(mergedKeys(this.settings, project.key), project, personal);
    if (this.whyClosed(project, own)) return [];
    const links = linked ? linksOf(this.settings, project.key) : [];
    const parts = own.map(({ store }) => this.partsIn(store, project));
    return joined([...own, ...parts, ...links.flatMap((link) => this.linked(link))]);
  }

  /** A rule that closes a submodule leaves the rest of the project open. */
  private partsIn(store: Store, project: Project): View {
    const rows = this.isSetAside(store) ? [] : rowsOfParts(store, project);
    const open = rows.filter((row) => !this.policy.whyNotOpen(this.reader, [row]));
    return { store, projects: open.map(({ no }) => no) };
  }

  private isSetAside({ path }: Store): boolean {
    return this.options.store !== undefined && path !== this.options.store;
  }

  private linked(entry: string): View[] {
    const keys = keysOfLinked(this.settings, entry);
    try {
      const project = { key: keys[0] ?? entry };
      const views = this.viewsUnder(keys, project, false);
      return this.whyClosed(project, views) ? [] : views;
    } catch (error) {
      // Another project's broken store must not cost this one its memory. `status` reports it.
      if (error instanceof StoreError) return [];
      throw error;
    }
  }

  private viewsUnder(keys: string[], project: Project, personal: boolean): View[] {
    return this.existing([this.globalPath, this.pathFor(project)]).map((store) => {
      const isGlobal = store.path === this.globalPath;
      const own = this.isSetAside(store) ? [] : projectRows(store, project, keys);
      const shared = personal && isGlobal ? projectRows(store, { key: PERSONAL }) : [];
      return { store, projects: [...new Set([...own, ...shared])] };
    });
  }

  /** Every project that is open to the reader or, with `key`, the one that is filed under it. */
  allViews(key?: string): View[] {
    if (!this.policy.mayReadAllProjects(this.reader)) return [];
    return this.existing().map((store) => {
      const rows = allProjectRows(store).filter((row) => row.key === (key ?? row.key));
      const closed = new Set(
        rows.filter((row) => this.policy.whyNotOpen(this.reader, [row])).map((row) => row.key),
      );
      return { store, projects: rows.filter((row) => !closed.has(row.key)).map((row) => row.no) };
    });
  }

  find(id: string): { store: Store; record: MemoryRecord } | undefined {
    for (const store of this.existing()) {
      const [record] = selectRecords(store, 'WHERE f.id = ?', id);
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
    if (this.reader.kind !== 'hook' && this.opened.some(({ isReadOnly }) => !isReadOnly))
      for (const feature of this.features) feature.afterUse?.(this);
    for (const store of this.stores.values()) {
      if (!store.isReadOnly) for (const feature of this.features) feature.beforeClose?.(store);
      store.close();
    }
    this.stores.clear();
  }
}
