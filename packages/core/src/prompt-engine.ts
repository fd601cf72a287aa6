import {
  type EngineReply,
  type EngineRequest,
  type Injection,
  MAX_INJECTION_BYTES,
} from '@hive-mind/shim-core/internal';
import { brief } from './context/briefing.js';
import { recall } from './context/recall.js';
import { Memory } from './memory.js';

/** No timer can interrupt SQLite, so a hook waits only briefly for a lock. */
export const HOOK_BUSY_MS = 250;

/** All that a prompt hook asks of the store. It only reads, so such a hook is built without the rest. */
export function servePrompt(dataDir: string, request: EngineRequest): EngineReply {
  if (request.op !== 'recall') return {};
  const memory = new Memory(dataDir, { busyMs: HOOK_BUSY_MS, readOnly: true });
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
