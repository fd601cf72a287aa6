import { existsSync, lstatSync } from 'node:fs';
import { dirname } from 'node:path';
import { LIST, type Memory, READABLE, StoreError, UserError, type View } from '@hive-mind/core';
import { errorCode, listDir, shortHash, USER } from '@hive-mind/shim-core/internal';
import { GRAPHED_IN } from '../graph/cognify.js';
import { Graph } from '../graph/graph.js';
import { byProject, type ProjectView } from '../graph/project-view.js';
import { issuesOf } from './health.js';
import { type Synced, sealPage, syncFolder } from './page-files.js';
import { pagesOf, written } from './pages.js';
import { type Copy, copiesOf, OWN, pathOf, removePages, UNFINISHED } from './take-down.js';
import { folderOf, Wiki } from './wiki.js';

/** Raise it with any change to what pages say, and every one is made again. */
const WIKI_VERSION = 3;

export interface CompileOptions {
  /** Makes the pages even of a project that has not changed. */
  full?: boolean;
  /** An Obsidian vault to export to as well, now and from now on. */
  vault?: string;
  /** Starts no new wiki, and only brings up to date those that there are. */
  onlyExisting?: boolean;
}

export interface Compiled {
  pagesCreated: number;
  pagesUpdated: number;
  pagesUnchanged: number;
  pagesRemoved: number;
  /** In the projects that had changed. */
  healthIssues: number;
  folders: string[];
  /** Files that are the user's, and vaults that could not be written. */
  skipped: string[];
}

/** It changes with anything that a page could show. */
function stateOf({ store, projects, key }: ProjectView): string {
  const list = JSON.stringify(projects);
  const frames = store.get(
    `SELECT count(*), total(f.created_at % 1e9), total(pinned * (f.no % 1e9)), total(revised_at % 1e9),
       total(octet_length(content))
     FROM sessions s JOIN frames f ON f.session = s.no WHERE s.project IN ${LIST} AND ${READABLE}`,
    list,
  );
  return JSON.stringify([
    WIKI_VERSION,
    key,
    Intl.DateTimeFormat().resolvedOptions().timeZone,
    frames,
    // An upgrade may judge the same frames anew.
    store.value("SELECT value FROM meta WHERE key = 'facts'"),
    store.get(`SELECT count(*), total(length(findings)) ${GRAPHED_IN}`, list),
  ]);
}

/** It changes when frames leave the store, for good or for another. */
const departuresFrom = ({ store, projects }: View) =>
  store.value(
    `SELECT json_array((SELECT max(rowid) FROM tombstones), (SELECT json_group_array(key) FROM projects WHERE no IN ${LIST}))`,
    JSON.stringify(projects),
  );

function filesOf(wiki: Wiki): Map<string, string> {
  return new Map(
    pagesOf(wiki)
      .map(written)
      .map(({ slug, type, name, markdown }) => {
        const aliases = /^[\p{L}\d _./@-]+$/u.test(name) ? [`aliases: ["${name}"]`] : [];
        const properties = wiki.flavour === 'obsidian' ? [...aliases, `tags: [hive-mind/${type}]`] : [];
        return [`${slug}.md`, sealPage(properties, markdown)];
      }),
  );
}

function register({ store, projects }: View, root: string, folder: string, stamp: string): void {
  for (const project of projects)
    store.run('INSERT OR REPLACE INTO wikis VALUES (?, ?, ?, ?)', project, root, folder, stamp);
}

function writeCopy(view: ProjectView, root: string, files: Map<string, string>): Synced {
  const path = pathOf(view.store, { root, folder: folderOf(view.key) });
  // What is in a repository may have come with its clone.
  const link = [path, ...(root === OWN ? [dirname(path)] : [])].find((dir) =>
    lstatSync(dir, { throwIfNoEntry: false })?.isSymbolicLink(),
  );
  if (link) throw new UserError(`${link} is a symbolic link. Remove it, and try again.`);
  return syncFolder(path, files, { keepEdits: root !== OWN });
}

function compileProject(view: ProjectView, options: CompileOptions, total: Compiled): void {
  const { store, key } = view;
  const folder = folderOf(key);
  const copies = copiesOf(view);
  const roots = new Set([
    ...(options.onlyExisting ? [] : [OWN, options.vault ?? OWN]),
    ...copies.map(({ root }) => root),
  ]);
  if (roots.size === 0) return;
  const [departures, state] = [departuresFrom(view), stateOf(view)];
  let wiki: Wiki | undefined;

  for (const root of roots) {
    const path = pathOf(store, { root, folder });
    const isRemembered = root !== OWN && root !== options.vault;
    if (isRemembered && !existsSync(root)) {
      total.skipped.push(root);
      continue;
    }
    const stamp = () => shortHash(state, ...listDir(path));
    const known = copies.filter((copy) => copy.root === root);
    if (!options.full && known.length > 0 && known.every((copy) => copy.stamp === stamp())) {
      total.pagesUnchanged += listDir(path).length;
      total.folders.push(path);
      continue;
    }
    wiki ??= new Wiki(key, [view], new Graph([view]));
    wiki.flavour = root === OWN ? 'markdown' : 'obsidian';
    const files = filesOf(wiki);
    if (root === OWN) total.healthIssues += issuesOf(wiki).length;

    // The folder is on record before it has a page, so that a crash leaves none that forget cannot find.
    const ifStillTrue = (work: () => void) =>
      store.transaction(() => {
        if (departuresFrom(view) !== departures) return false;
        work();
        return true;
      });
    const isRecorded = ifStillTrue(() => {
      // A merge, or a new remote, has renamed the project.
      for (const old of known) if (old.folder !== folder) total.skipped.push(...removePages(store, old));
      register(view, root, folder, UNFINISHED);
    });
    const write = () => {
      const synced = writeCopy(view, root, files);
      register(view, root, folder, stamp());
      total.pagesCreated += synced.created;
      total.pagesUpdated += synced.updated;
      total.pagesUnchanged += synced.unchanged;
      total.pagesRemoved += synced.removed;
      total.folders.push(path);
      total.skipped.push(...synced.kept);
    };
    try {
      if (isRecorded && ifStillTrue(write)) continue;
    } catch (error) {
      if (!(isRemembered && errorCode(error))) throw error;
      total.skipped.push(root);
      continue;
    }
    // A frame went while the pages were made, and they may quote it.
    for (const again of byProject(view)) compileProject(again, options, total);
    return;
  }
}

/** Writes the pages that have changed. It goes by the graph as it stands, so callers run `cognify` first. */
export function compileWiki(memory: Memory, views: View[], options: CompileOptions = {}): Compiled {
  const total: Compiled = {
    pagesCreated: 0,
    pagesUpdated: 0,
    pagesUnchanged: 0,
    pagesRemoved: 0,
    healthIssues: 0,
    folders: [],
    skipped: [],
  };
  memory.as({ kind: 'wiki' }, () => {
    for (const view of views.flatMap(byProject)) compileProject(view, options, total);
  });
  return { ...total, folders: [...new Set(total.folders)], skipped: [...new Set(total.skipped)] };
}

/** Puts back the wikis that a removal took down. That has succeeded, so a failure here waits for `compile-wiki`. */
export function restoreWikis(memory: Memory): void {
  const views = memory.as(USER, () => memory.allViews());
  const isDown = ({ stamp }: Copy) => stamp === null || stamp === UNFINISHED;
  for (const view of views.flatMap(byProject).filter((each) => copiesOf(each).some(isDown))) {
    try {
      compileWiki(memory, [view], { onlyExisting: true });
    } catch (error) {
      if (!(error instanceof UserError || error instanceof StoreError || errorCode(error))) throw error;
    }
  }
}

/** Takes our pages out of a vault, and stops exporting to it. Gives what is left there. */
export function unlinkVault(views: View[], root: string): string[] {
  const copies = views.flatMap((view) =>
    copiesOf(view).flatMap((copy) => (copy.root === root ? { store: view.store, copy } : [])),
  );
  if (copies.length === 0) throw new UserError(`Nothing is exported to ${root}.`);
  const folders = new Map(copies.map((each) => [each.copy.folder, each]));
  const left = [...folders.values()].flatMap(({ store, copy }) => removePages(store, copy));
  for (const { store, copy } of copies)
    store.run('DELETE FROM wikis WHERE project = ? AND root = ?', copy.project, root);
  return left.filter(existsSync);
}
