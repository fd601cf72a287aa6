import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isWithin, realPath, resolveProject } from '@hive-mind/shim-core/internal';
import type { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { RootsListChangedNotificationSchema } from '@modelcontextprotocol/sdk/types.js';

const ROOTS_TIMEOUT_MS = 2000;

const holds = (root: string, folder: string): boolean => isWithin(realPath(root), realPath(folder));

/** Where Windows starts a desktop app, and so its servers: in System32, or beside the app's own files. */
function isWindowsOwn(folder: string): boolean {
  const { SystemRoot, ProgramFiles, 'ProgramFiles(x86)': programFilesX86, LOCALAPPDATA } = process.env;
  const places = [SystemRoot, ProgramFiles, programFilesX86, LOCALAPPDATA && join(LOCALAPPDATA, 'Programs')];
  // Squirrel, which installs many Electron apps, gives each version a folder of this name.
  const isSquirrelApp = LOCALAPPDATA && holds(LOCALAPPDATA, folder) && /^app-\d/.test(basename(folder));
  if (!isSquirrelApp && !places.some((place) => place && holds(place, folder))) return false;
  // An administrator's terminal opens in System32, so people do clone there.
  return !existsSync(join(resolveProject(folder).root ?? folder, '.git'));
}

/**
 * Gives a way to ask which folder the client works in. Terminal agents start a server there. Editors start it
 * anywhere, and name their folders as roots. A chat app starts it at `/`, which is no folder at all: ''.
 */
export function watchClientFolder(server: Server, cwd: string): () => Promise<string> {
  let known: Promise<string[]> | undefined;
  server.setNotificationHandler(RootsListChangedNotificationSchema, () => {
    known = undefined;
  });

  async function listRoots(): Promise<string[]> {
    try {
      const { roots } = await server.listRoots(undefined, { timeout: ROOTS_TIMEOUT_MS });
      return roots.map(({ uri }) => fileURLToPath(uri));
    } catch {
      // The next call asks again.
      known = undefined;
      return [];
    }
  }

  return async () => {
    if (server.getClientCapabilities()?.roots) known ??= listRoots();
    const roots = (await known) ?? [];
    const folder = roots.some((root) => holds(root, cwd)) ? cwd : (roots[0] ?? cwd);
    return dirname(folder) === folder || (roots.length === 0 && isWindowsOwn(folder)) ? '' : folder;
  };
}
