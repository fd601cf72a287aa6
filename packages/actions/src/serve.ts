import { openMemory, readerOf } from '@hive-mind/core';
import type { ActionRequest, Injection } from '@hive-mind/shim-core/internal';
import { hintFor } from './hint.js';
import { stopFor } from './stop.js';

/** All that a tool call asks of the store. It only reads. */
export function serveAction(dataDir: string, request: ActionRequest): Injection | undefined {
  const memory = openMemory({ dataDir, features: [] }, readerOf(request.audience), { readOnly: true });
  try {
    return request.op === 'hint'
      ? hintFor(memory, request)
      : stopFor(memory, request.audience, request.action);
  } finally {
    memory.close();
  }
}
