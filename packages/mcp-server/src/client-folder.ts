import { dirname, isAbsolute, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { realPath } from '@hive-mind/shim-core/internal';
import type { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { RootsListChangedNotificationSchema } from '@modelcontextprotocol/sdk/types.js';

const ROOTS_TIMEOUT_MS = 2000;

function holds(root: string, folder: string): boolean {
  const path = relative(realPath(root), realPath(folder));
  return !isAbsolute(path) && !/^\.\.(?:[\\/]|$)/.test(path);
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
    return dirname(folder) === folder ? '' : folder;
  };
}
