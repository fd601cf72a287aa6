import { type Injection, MAX_INJECTION_BYTES, type MemoryRequest } from '@hive-mind/shim-core/internal';
import { readerOf } from './context/audience.js';
import { brief } from './context/briefing.js';
import { recall } from './context/recall.js';
import type { Memory } from './memory.js';
import { openMemory } from './open-memory.js';

type RecallRequest = Extract<MemoryRequest, { op: 'recall' }>;

/** All that a prompt asks of the store. It only reads. */
export function servePrompt(dataDir: string, request: RecallRequest): Injection | undefined {
  const memory = openMemory({ dataDir, features: [] }, readerOf(request.audience), { readOnly: true });
  try {
    return answerPrompt(memory, request);
  } finally {
    memory.close();
  }
}

function answerPrompt(memory: Memory, request: RecallRequest): Injection | undefined {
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
