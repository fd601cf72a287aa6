// What `CliBridge` needs beyond the tools that an agent has.
import { save } from '@hive-mind/core';
import { answerCall } from '@hive-mind/engine';
import { defineTool } from '@hive-mind/kit/tools';
import {
  assertHookFrame,
  type EngineCall,
  projectOfFrame,
  REASONS,
  sealShimFrame,
  withheld,
  writeToSpool,
} from '@hive-mind/shim-core/internal';
import * as z from 'zod/mini';

export const saveFrame = defineTool({
  title: 'Store a frame',
  annotations: { idempotentHint: true },
  hidden: true,
  description: 'Store a frame that a shim has captured.',
  input: z.object({ frame: z.unknown() }),
  run({ frame }, { dataDir, memory }) {
    assertHookFrame(frame);
    const sealed = sealShimFrame(frame);
    const reason = memory().policy.whyNotCapture({
      project: projectOfFrame(sealed),
      folder: sealed.metadata.cwd,
    });
    if (!reason) return save(memory(), sealed);
    writeToSpool(dataDir, withheld(sealed));
    return { id: sealed.id, saved: false, reason: REASONS[reason] };
  },
});

export const hookRequest = defineTool({
  title: 'Serve a hook',
  annotations: {},
  hidden: true,
  description: "Do a hook's work in the store (drain, compact, brief or recall) and in the mesh.",
  input: z.object({
    request: z.optional(z.looseObject({ op: z.string() })),
    event: z.optional(z.looseObject({ moment: z.string() })),
  }),
  run: (call, { dataDir, features }) => answerCall({ dataDir, features }, call as EngineCall),
});
