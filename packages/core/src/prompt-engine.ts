import {
  type EngineReply,
  type EngineRequest,
  type Injection,
  MAX_INJECTION_BYTES,
} from '@hive-mind/shim-core/internal';
import { readerOf } from './context/audience.js';
import { brief } from './context/briefing.js';
import { recall } from './context/recall.js';
import type { Memory } from './memory.js';
import { openMemory } from './open-memory.js';

/** All that a prompt hook asks of the store. It only reads, so such a hook is built without the rest. */
export function servePrompt(dataDir: string, request: EngineRequest): EngineReply {
  if (request.op !== 'recall') return {};
  const memory = openMemory({ dataDir, features: [] }, readerOf(request.audience), { readOnly: true });
  try {
    return { injection: answerPrompt(memory, request) };
  } finally {
    memory.close();
  }
}

function answerPrompt(
  memory: Memory,
  request: Extract<EngineRequest, { op: 'recall' }>,
): Injection | undefined {
  const { audience, prompt, maxBytes, briefingBytes } = request;
  const briefing = briefingBytes ? brief(memory, audience, briefingBytes) : undefined;
  if (!briefing) return recall(memory, audience, prompt, maxBytes);

  const seen = [...audience.seen, ...briefing.items.map(({ id }) => id)];
  const room = Math.min(maxBytes, MAX_INJECTION_BYTES - Buffer.byteLength(briefing.text));
  const recalled = recall(memory, { ...audience, seen }, prompt, room);
  return recalled
    ? { text: `${briefing.text}\n${recalled.text}`, items: [...briefing.items, ...recalled.items] }
    : briefing;
}
