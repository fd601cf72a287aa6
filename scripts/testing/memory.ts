import { FEATURES } from '@hive-mind/cli';
import { type DataFolder, type Memory, type MemoryOptions, openMemory } from '@hive-mind/core';
import { USER } from '@hive-mind/shim-core/internal';

/** A data folder with every feature, as commands have it. */
export const folderAt = (dataDir: string): DataFolder => ({ dataDir, features: FEATURES });

export const openAsUser = (dataDir: string, options?: Partial<MemoryOptions>): Memory =>
  openMemory(folderAt(dataDir), USER, options);
