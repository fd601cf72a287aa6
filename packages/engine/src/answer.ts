import { serveAction } from '@hive-mind/actions';
import { type DataFolder, serve, servePrompt } from '@hive-mind/core';
import { type MeshNews, newsBytesOf, newsFor } from '@hive-mind/mesh';
import {
  type ActionRequest,
  type EngineCall,
  type EngineReply,
  type Injection,
  MAX_INJECTION_BYTES,
  type MemoryRequest,
} from '@hive-mind/shim-core/internal';

function budgetOf(request?: MemoryRequest): number {
  if (request?.op === 'recall') return request.briefingBytes || request.maxBytes;
  return request?.op === 'brief' ? request.maxBytes : MAX_INJECTION_BYTES;
}

/** The request, less the room that the mesh has used and the frames that it has quoted. */
function remainderOf(request: MemoryRequest, { text, frames = [] }: MeshNews): MemoryRequest {
  if (!text || (request.op !== 'brief' && request.op !== 'recall')) return request;
  const used = Buffer.byteLength(text) + 1;
  const audience = { ...request.audience, seen: [...request.audience.seen, ...frames] };
  if (request.op === 'brief' || !request.briefingBytes)
    return { ...request, audience, maxBytes: request.maxBytes - used };
  const maxBytes = Math.min(request.maxBytes, MAX_INJECTION_BYTES - request.briefingBytes);
  return { ...request, audience, maxBytes, briefingBytes: request.briefingBytes - used };
}

function answer(
  dataDir: string,
  { request, event }: EngineCall,
  askMemory: (request: MemoryRequest) => Injection | undefined,
): EngineReply {
  const news = event ? newsFor(dataDir, event, newsBytesOf(budgetOf(request))) : {};
  return { news, injection: request && askMemory(remainderOf(request, news)) };
}

/** A hook that never meets a tool call is built without the shell's parser. */
export function answerTurnCall(folder: DataFolder, call: EngineCall): EngineReply {
  const faults: string[] = [];
  const reply = answer(folder.dataDir, call, (request) =>
    serve(folder, request, (fault) => faults.push(fault)),
  );
  return { ...reply, fault: faults[0] };
}

const isOfAction = (request?: MemoryRequest): request is ActionRequest =>
  request?.op === 'check-action' || request?.op === 'hint';

export const answerActionCall = (dataDir: string, call: EngineCall): EngineReply =>
  answer(dataDir, call, (request) => (isOfAction(request) ? serveAction(dataDir, request) : undefined));

export const answerCall = (folder: DataFolder, call: EngineCall): EngineReply =>
  isOfAction(call.request) ? answerActionCall(folder.dataDir, call) : answerTurnCall(folder, call);

/** A prompt only reads, so the hook that the user waits for is built without the code that writes. */
export const answerPromptCall = (dataDir: string, call: EngineCall): EngineReply =>
  answer(dataDir, call, (request) => (request.op === 'recall' ? servePrompt(dataDir, request) : undefined));
