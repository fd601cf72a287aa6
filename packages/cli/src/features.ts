import { actionsFeature } from '@hive-mind/actions/feature';
import { spareCopy } from '@hive-mind/core';
import { harvestFeature } from '@hive-mind/harvest/feature';
import { historyFeature } from '@hive-mind/history/feature';
import type { Feature } from '@hive-mind/kit';
import { knowledgeFeature } from '@hive-mind/knowledge/feature';
import { learnFeature } from '@hive-mind/learn/feature';
import { meshFeature } from '@hive-mind/mesh/feature';
import { syncFeature } from '@hive-mind/sync/feature';
import { webFeature } from '@hive-mind/web/feature';
import { HISTORIES, HOST_PROFILES } from './hosts.js';
import { hostInstalls } from './installs.js';

/** The one list of features. Their commands and tools are listed in this order. */
export const FEATURES: readonly Feature[] = [
  spareCopy,
  actionsFeature,
  hostInstalls,
  historyFeature(HOST_PROFILES),
  harvestFeature(HISTORIES),
  learnFeature(HOST_PROFILES),
  knowledgeFeature,
  meshFeature(HOST_PROFILES),
  webFeature,
  syncFeature,
  ...HOST_PROFILES.flatMap(({ upkeep }) => upkeep ?? []),
];
