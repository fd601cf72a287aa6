// The build puts this before a hook. One file loads 2 ms sooner than a hook and an engine apart.
import { serve } from '@hive-mind/core';
import { wikiTakeDown } from '@hive-mind/knowledge';
import { withMeshVisits } from '@hive-mind/mesh';
import { embedEngine } from '@hive-mind/shim-core/internal';
import { backgroundSync } from '@hive-mind/sync';

embedEngine({
  serve: withMeshVisits((dataDir, request) =>
    serve({ dataDir, features: [wikiTakeDown, backgroundSync] }, request),
  ),
});
