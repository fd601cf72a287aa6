import { isAbsolute, resolve } from 'node:path';
import { dataPath, expandHome, resolveDataDir } from './data-dir.js';
import { namesFolder } from './matching.js';
import { type Project, projectStorePath, realPath, resolveProject } from './project.js';
import { mergedKey } from './project-keys.js';
import { loadSettings, type Settings } from './settings.js';

export interface Workspace {
  /** The `.mind` file. */
  path: string;
  cwd: string;
  mode: 'global' | 'per-project';
}

/** The entry of `own_store` that holds a project's memory. Every clone uses the store of the one that has it. */
export function ownStoreFolder(settings: Settings, project: Project): string | undefined {
  const isClone = (folder: string) => {
    if (!isAbsolute(expandHome(folder))) return false;
    const owner = resolveProject(expandHome(folder));
    return namesFolder(folder, owner) && mergedKey(settings, owner.key) === mergedKey(settings, project.key);
  };
  return (
    settings.own_store.find((folder) => namesFolder(folder, project)) ?? settings.own_store.find(isClone)
  );
}

export const ownStorePath = (folder: string): string => projectStorePath(realPath(expandHome(folder)));

/** Only the user's settings choose a project's own store: a file that came with a clone could plant memory. */
export function storePathFor(dataDir: string, settings: Settings, project: Project): string {
  const folder = ownStoreFolder(settings, project);
  return folder ? ownStorePath(folder) : dataPath(dataDir, 'store');
}

export async function resolveWorkspace(cwd: string = process.cwd()): Promise<Workspace> {
  const dataDir = resolveDataDir();
  const path = storePathFor(dataDir, loadSettings(dataDir), resolveProject(resolve(cwd)));
  return { path, cwd: resolve(cwd), mode: path === dataPath(dataDir, 'store') ? 'global' : 'per-project' };
}
