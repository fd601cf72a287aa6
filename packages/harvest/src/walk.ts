import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

/** Other people's files, in their thousands. */
const NOT_ENTERED = ['.git', '.jj', 'node_modules', '.venv'];

/** What macOS and Windows leave in folders and zips. */
export const isLitter = (path: string): boolean =>
  /(?:^|[\\/])(?:__MACOSX[\\/]|\._[^\\/]*$|\.DS_Store$|Thumbs\.db$|desktop\.ini$)/.test(path);

export type OnUnreadable = (folder: string, error: unknown) => void;

/** The files below a folder, in order. Linked folders are not followed, so a loop of them cannot trap the walk. */
function* walk(folder: string, onUnreadable?: OnUnreadable): Generator<string> {
  try {
    const entries = readdirSync(folder, { withFileTypes: true });
    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const path = join(folder, entry.name);
      if (!entry.isDirectory()) {
        if (!isLitter(path)) yield path;
      } else if (!NOT_ENTERED.includes(entry.name)) yield* walk(path, onUnreadable);
    }
  } catch (error) {
    onUnreadable?.(folder, error);
  }
}

/** A file, or all that a folder holds, or nothing if there is neither. */
export function filesAt(path: string, onUnreadable?: OnUnreadable): string[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats?.isDirectory()) return [...walk(path, onUnreadable)];
  return stats ? [path] : [];
}
