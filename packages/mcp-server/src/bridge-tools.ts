// What `CliBridge` needs beyond the tools that an agent has.
import { save, serve } from '@hive-mind/core';
import { withMeshVisits } from '@hive-mind/mesh';
import {
  assertHookFrame,
  type EngineRequest,
  isSwitchedOff,
  sealFrame,
  withheld,
  writeToSpool,
} from '@hive-mind/shim-core/internal';
import * as z from 'zod/mini';
import { defineTool } from './tool.js';

export const saveFrame = defineTool({
  title: 'Store a frame',
  annotations: { idempotentHint: true },
  hidden: true,
  description: 'Store a frame that a shim has captured.',
  input: z.object({ frame: z.unknown() }),
  run({ frame }, { dataDir, memory }) {
    assertHookFrame(frame);
    const sealed = sealFrame(frame);
    const { settings } = memory();
    if (settings.capture && !isSwitchedOff(settings)) return save(memory(), sealed);
    writeToSpool(dataDir, withheld(sealed));
    return { id: sealed.id, saved: false, reason: 'Capture is paused or off.' };
  },
});

export const hookRequest = defineTool({
  title: 'Serve a hook',
  annotations: {},
  hidden: true,
  description: "Do a hook's work in the store (drain, compact, brief or recall) and in the mesh.",
  input: z.object({
    request: z.looseObject({ op: z.enum(['none', 'drain', 'compact', 'brief', 'recall']) }),
  }),
  run: ({ request }, { dataDir }) => withMeshVisits(serve)(dataDir, request as EngineRequest),
});
