import type { DataFolder, Upkeep } from '@hive-mind/core';
import { resolveDataDir } from '@hive-mind/shim-core/internal';
import type { Command } from 'commander';
import type { Tool } from './tools/tool.js';

/** One part of the product. The list of them is in the `cli` package, which hands it to every way in. */
export interface Feature extends Upkeep {
  /** Its commands open memory with all of `features`, so that whatever they erase is erased everywhere. */
  addCommands?(program: Command, features: readonly Upkeep[]): void;
  /** By name. They are loaded late, so that no other command pays for their schemas. */
  loadTools?(): Promise<Record<string, Tool>>;
}

/** The data folder that this command works on. */
export const dataFolder = (features: readonly Upkeep[]): DataFolder => ({
  dataDir: resolveDataDir(),
  features,
});
