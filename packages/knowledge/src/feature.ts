import { allProjectRows } from '@hive-mind/core';
import type { Feature } from '@hive-mind/kit';
import { addKnowledgeCommands } from './commands.js';
import { restoreWikis } from './wiki/compile.js';
import { exportedFolders, removeOwnWiki, takeUnscrubbed, wikiTakeDown } from './wiki/take-down.js';

export const knowledgeFeature: Feature = {
  ...wikiTakeDown,
  // The graph holds no text, and its rows go with their frames.
  scrub(memory) {
    const left = memory.existing().flatMap(takeUnscrubbed);
    restoreWikis(memory);
    return left;
  },
  afterRulesChange(memory) {
    for (const store of memory.existing())
      wikiTakeDown.onRemoval?.(store, { projects: allProjectRows(store).map(({ no }) => no) });
    restoreWikis(memory);
  },
  releaseStore(path, open) {
    const vaults = exportedFolders(open);
    removeOwnWiki(path);
    return vaults;
  },
  addCommands: addKnowledgeCommands,
  loadTools: async () => ({
    ...(await import('./graph/tools.js')).GRAPH_TOOLS,
    ...(await import('./wiki/tools.js')).WIKI_TOOLS,
  }),
};
