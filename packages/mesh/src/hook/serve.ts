import { StoreError } from '@hive-mind/core';
import {
  describeError,
  type Engine,
  type EngineRequest,
  MAX_INJECTION_BYTES,
  type MeshVisit,
} from '@hive-mind/shim-core/internal';
import { readBulletin, type SignIn, signIn } from '../files.js';
import { withMesh } from '../open-mesh.js';
import { processOfHost } from '../processes.js';
import { shortNameOf } from '../sessions.js';
import { guardEdit } from './guard.js';
import { didWork, HOOK_BUSY_MS, type Visited, visitMesh } from './visit.js';

/** The mesh's part of an injection's budget. Memory gets whatever it leaves. */
const MAX_BYTES = 2500;
const MAX_SHARE = 0.7;
/** They fire no event on resume, so any prompt may come from a new process. */
const SILENT_RESUMERS = ['opencode', 'hermes', 'openclaw'];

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

function signInOf({ moment, host, sessionId, project, runAs }: MeshVisit, withProcess: boolean): SignIn {
  return {
    host,
    session: sessionId,
    state: moment === 'end' ? 'exited' : moment === 'prompt' ? 'busy' : 'idle',
    at: Date.now(),
    checkout: project.checkout,
    process: withProcess ? processOfHost(shortNameOf(host)) : undefined,
    runAs,
  };
}

function answer(dataDir: string, visit: MeshVisit, maxBytes: number): Visited {
  const { moment, project, host } = visit;
  if (moment === 'compact') return {};
  const options = { busyMs: HOOK_BUSY_MS };
  const opens = hasBusiness(dataDir, visit);
  if (moment === 'before-edit')
    return opens ? withMesh(dataDir, project, (mesh) => guardEdit(mesh, visit), options) : {};

  const line = signInOf(visit, visit.isOpening || SILENT_RESUMERS.includes(host));
  try {
    if (opens) return withMesh(dataDir, project, (mesh) => visitMesh(mesh, visit, line, maxBytes), options);
  } catch (error) {
    if (!(error instanceof StoreError && error.problem === 'busy')) throw error;
  }
  signIn(dataDir, project.key, line);
  // A briefing that found the database locked is made up for at the next prompt.
  return opens && visit.isOpening ? { cursor: { offered: visit.cursor?.offered, version: -1 } } : {};
}

const budgetOf = (request: EngineRequest) =>
  request.op === 'recall'
    ? request.briefingBytes || request.maxBytes
    : request.op === 'brief'
      ? request.maxBytes
      : MAX_INJECTION_BYTES;

/** The request, less the room that the mesh has used and the frames that it has quoted. */
function remainderOf(request: EngineRequest, { text, frames = [] }: Visited): EngineRequest {
  if (!text || (request.op !== 'brief' && request.op !== 'recall')) return request;
  const used = Buffer.byteLength(text) + 1;
  const audience = { ...request.audience, seen: [...request.audience.seen, ...frames] };
  if (request.op === 'brief' || !request.briefingBytes)
    return { ...request, audience, maxBytes: request.maxBytes - used };
  const maxBytes = Math.min(request.maxBytes, MAX_INJECTION_BYTES - request.briefingBytes);
  return { ...request, audience, maxBytes, briefingBytes: request.briefingBytes - used };
}

/** Adds the mesh to an engine. Whatever goes wrong in the mesh, the store still answers. */
export function withMeshVisits(serve: Engine['serve']): Engine['serve'] {
  return (dataDir, request) => {
    if (!request.visit) return serve(dataDir, request);
    let visited: Visited;
    try {
      visited = answer(dataDir, request.visit, Math.min(MAX_BYTES, MAX_SHARE * budgetOf(request)));
    } catch (error) {
      visited = { failure: `The mesh failed: ${describeError(error)}` };
    }
    return { ...serve(dataDir, remainderOf(request, visited)), mesh: visited };
  };
}
