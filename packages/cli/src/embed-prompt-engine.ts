// `embed-engine.ts` for the prompt hooks, which are the ones that the user waits for.
import { servePrompt } from '@hive-mind/core';
import { withMeshVisits } from '@hive-mind/mesh';
import { embedEngine } from '@hive-mind/shim-core/internal';

embedEngine({ serve: withMeshVisits(servePrompt) });
