import { existsSync, lstatSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { allProjectRows, type Memory, refusePersonal, rowsOf, sparePath, UserError } from '@hive-mind/core';
import {
  mergedKey,
  ownStoreFolder,
  ownStorePath,
  type Project,
  projectStorePath,
} from '@hive-mind/shim-core/internal';
import { type Moved, moveMemory, withoutStores } from './move.js';

export interface Isolated extends Moved {
  project: string;
  isolated: boolean;
}

/** The own stores that the settings give to any clone of a project. */
export function ownStoresOf({ settings }: Memory, project: Project): string[] {
  return settings.own_store
    .filter((folder) => ownStoreFolder({ ...settings, own_store: [folder] }, project))
    .map(ownStorePath);
}

/** What is in a repository may have come with its clone, and must not plant memory or send ours elsewhere. */
function checkPlace(memory: Memory, path: string, adopt: boolean): void {
  const dir = dirname(path);
  const link = [dir, path, `${dir}/.gitignore`].find((file) =>
    lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink(),
  );
  if (link) throw new UserError(`${link} is a symbolic link. Remove it, and try again.`);
  if (!adopt && !memory.registered().includes(path)) rmSync(sparePath(path), { force: true });
  if (existsSync(path) && !memory.paths.includes(path) && !adopt) {
    throw new UserError(
      `${path} is there already, and may have come with a clone. Delete it or, if it is yours, add --adopt.`,
    );
  }
}

/** Gives a project a store in its folder, and moves its memory there. `adopt` trusts a store that is there already. */
export function isolateProject(memory: Memory, project: Project, { adopt = false } = {}): Isolated {
  refusePersonal('isolated', project);

  const chosen = ownStoreFolder(memory.settings, project);
  const folder = chosen ?? project.root;
  if (!folder) throw new UserError(`${project.key} has no folder to keep a store in.`);
  const to = ownStorePath(folder);
  if (!existsSync(dirname(dirname(to))))
    throw new UserError(`The folder of ${project.key}, ${folder}, is gone.`);
  if (!chosen) checkPlace(memory, to, adopt);

  const moved = moveMemory(memory, {
    to,
    rowsIn: (store) => rowsOf(memory, store, project),
    settings: () => (chosen ? {} : { own_store: [...memory.settings.own_store, folder] }),
  });
  return { project: mergedKey(memory.settings, project.key), isolated: true, ...moved };
}

/** Moves all that a project's own store holds to the global one, and deletes it. */
export function undoIsolation(memory: Memory, project: Project): Isolated {
  refusePersonal('isolated', project);
  // The settings have stopped naming a store that an earlier run did not finish with.
  const left = project.root
    ? [projectStorePath(project.root)].filter((path) => memory.paths.includes(path))
    : [];
  const leaving = [...ownStoresOf(memory, project), ...left];
  const unmounted = leaving.map((path) => dirname(dirname(path))).find((folder) => !existsSync(folder));
  if (unmounted) {
    throw new UserError(
      `${unmounted} is gone, and its store with it. \`config remove own_store\` gives it up.`,
    );
  }
  const moved = moveMemory(memory, {
    to: memory.globalPath,
    rowsIn: (store) =>
      leaving.includes(store.path)
        ? allProjectRows(store).map(({ no }) => no)
        : rowsOf(memory, store, project),
    leaving,
    settings: () => withoutStores(memory, leaving),
  });
  return { project: mergedKey(memory.settings, project.key), isolated: false, ...moved };
}
