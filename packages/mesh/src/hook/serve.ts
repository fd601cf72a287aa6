import { StoreError } from '@hive-mind/core';
import {
  describeError,
  loadPolicy,
  mergedKey,
  type News,
  type SessionEvent,
} from '@hive-mind/shim-core/internal';
import { readBulletin, type SignIn, signIn } from '../files.js';
import { withMesh } from '../open-mesh.js';
import { PEER_VARIABLE } from '../peers.js';
import { processOfHost } from '../processes.js';
import { shortNameOf } from '../sessions.js';
import { paneOfEnvironment } from '../terminals/panes.js';
import { guardEdit } from './guard.js';
import { progressLine, readProgress } from './progress.js';
import { isInSharedServer } from './shared-server.js';
import { didWork, HOOK_BUSY_MS, type MeshVisit, type Visited, visitMesh } from './visit.js';

/** Most hooks learn from the bulletin that nothing has changed, and leave the database closed. */
function hasBusiness(dataDir: string, visit: MeshVisit): boolean {
  const { moment, cursor, project } = visit;
  if (moment === 'start' || moment === 'end' || (visit.isOpening && !cursor?.isQuiet)) return true;
  if (moment === 'reply') return Boolean(visit.files?.length || (cursor?.offered?.length && didWork(visit)));
  const bulletin = readBulletin(dataDir, project.key);
  if (moment === 'before-edit') return bulletin.lockedUntil > Date.now();
  if (!cursor) return bulletin.hasNews;
  return cursor.version !== bulletin.version || Date.now() >= (cursor.until ?? Number.POSITIVE_INFINITY);
}

function signInOf({
  moment,
  host,
  traits,
  sessionId,
  project,
  isOpening,
  isTyped,
  scripted,
}: MeshVisit): SignIn {
  const { sharedServer, wakeVariable = '' } = traits;
  const own = isOpening || traits.resumesSilently ? processOfHost(shortNameOf(host)) : undefined;
  return {
    host,
    session: sessionId,
    state: moment === 'end' ? 'exited' : moment === 'prompt' ? 'busy' : 'idle',
    at: Date.now(),
    checkout: project.checkout,
    process: own?.mark,
    // A scripted run reads no keys, and they would wait for the shell.
    pane: own?.terminal && !scripted ? paneOfEnvironment() : undefined,
    // A server that is shared may have another terminal's variable, so its sessions are placed once, as they open.
    runAs: sharedServer && (!isOpening || isInSharedServer(traits)) ? undefined : process.env[PEER_VARIABLE],
    hasOwnProcess: traits.oneSessionPerProcess,
    variable: traits.sessionVariable,
    wakeAddress: process.env[wakeVariable],
    isTyped,
  };
}

function answer(dataDir: string, visit: MeshVisit, maxBytes: number): Visited {
  const { moment, project } = visit;
  const options = { busyMs: HOOK_BUSY_MS, folder: visit.cwd };
  const opens = hasBusiness(dataDir, visit);
  if (moment === 'before-edit')
    return opens ? withMesh(dataDir, project, (mesh) => guardEdit(mesh, visit), options) : {};

  const line = signInOf(visit);
  try {
    if (opens) return withMesh(dataDir, project, (mesh) => visitMesh(mesh, visit, line, maxBytes), options);
  } catch (error) {
    if (!(error instanceof StoreError && error.problem === 'busy')) throw error;
  }
  signIn(dataDir, project.key, line);
  // A briefing that found the database locked is made up for at the next prompt.
  return opens && visit.isOpening ? { cursor: { offered: visit.cursor?.offered, version: -1 } } : {};
}

export type MeshNews = News & Pick<Visited, 'frames'>;

/** Tells the mesh of an event, and gives what the session should hear. It never throws, so memory still answers. */
export function newsFor(dataDir: string, event: SessionEvent, maxBytes: number): MeshNews {
  try {
    const policy = loadPolicy(dataDir);
    if (policy.whyNotJoinMesh({ project: event.project, folder: event.cwd }, event)) return {};
    const project = { ...event.project, key: mergedKey(policy.settings, event.project.key) };
    const { cursor, told, ...news } = answer(
      dataDir,
      { ...event, ...readProgress(dataDir, event), project },
      maxBytes,
    );
    return { ...news, delivered: progressLine(event, { cursor, told }) };
  } catch (error) {
    return { failure: `The mesh failed: ${describeError(error)}` };
  }
}
