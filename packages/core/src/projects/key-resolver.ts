import { statSync } from 'node:fs';
import {
  dataPath,
  loadSettings,
  mergedKey,
  type Settings,
  SettingsError,
} from '@hive-mind/shim-core/internal';
import type { KeyResolver } from '../store/projects.js';
import { StoreError } from '../store/store-error.js';

interface Writer {
  dataDir: string;
  /** As it read them. */
  settings: Settings;
}

const routes = ({ own_store, merged_projects }: Settings) => JSON.stringify([own_store, merged_projects]);

function hasMoved({ dataDir, settings }: Writer): boolean {
  try {
    return routes(loadSettings(dataDir)) !== routes(settings);
  } catch (error) {
    if (error instanceof SettingsError) return true;
    throw error;
  }
}

/**
 * A writer may have read the settings before a project moved, and got the lock after. It is turned away as if it had
 * not got it, so its turns stay in the spool for one that knows the way.
 */
export function keyResolverFor(writer: Writer, path: string): KeyResolver {
  let checked: string | undefined;
  return (key) => {
    const config = statSync(dataPath(writer.dataDir, 'config'), { throwIfNoEntry: false });
    const version = `${config?.ino} ${config?.mtimeMs}`;
    if (version !== checked && hasMoved(writer)) throw new StoreError('busy', path);
    checked = version;
    return mergedKey(writer.settings, key);
  };
}
