// Waiting on the mesh. The bulletin says when to look, so the database stays closed meanwhile.
import { readBulletin } from './files.js';
import type { Mesh } from './mesh.js';
import { takeAnswer } from './messages.js';
import { withMesh } from './open-mesh.js';
import type { Peer } from './peers.js';

const POLL_MS = 200;

/** Runs `look` in a moment and after each change, until it gives something or the time is up. */
export async function follow<Found>(
  { dataDir, project }: Mesh,
  look: (mesh: Mesh) => Found | undefined,
  timeoutMs = Number.POSITIVE_INFINITY,
): Promise<Found | undefined> {
  const deadline = Date.now() + timeoutMs;
  for (let seen: number | undefined; ; ) {
    // Not `node:timers/promises`: a bundler keeps the import, and every hook would load it.
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    const { version } = readBulletin(dataDir, project.key);
    // A bulletin is posted just before its commit, which taking the lock waits for.
    const found =
      version === seen ? undefined : withMesh(dataDir, project, (mesh) => mesh.change(() => look(mesh)));
    if (found !== undefined || Date.now() >= deadline) return found;
    seen = version;
  }
}

export const awaitAnswer = (mesh: Mesh, peer: Peer, questionId: number, timeoutMs: number) =>
  follow(mesh, (open) => takeAnswer(open, peer, questionId), timeoutMs);
