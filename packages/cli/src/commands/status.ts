import { existsSync } from 'node:fs';
import { diagnose } from '@hive-mind/core';
import {
  type CommonOptions,
  command,
  dataFolder,
  healthLines,
  report,
  tell,
  withMemory,
} from '@hive-mind/kit';
import { dataPath, resolveDataDir, resolveProject } from '@hive-mind/shim-core/internal';
import type { Command } from 'commander';
import { FEATURES } from '../features.js';

export function addStatusCommands(program: Command): void {
  command(program, 'status', 'say what is stored, what is waiting, and what is broken').action(
    (options: CommonOptions) => {
      const health = diagnose(dataFolder(FEATURES), { notify: tell, here: resolveProject(process.cwd()) });
      const canSetUp = program.commands.some((other) => other.name() === 'setup');
      if (canSetUp && !health.hosts.some(({ installed, faults }) => installed || faults.length > 0))
        health.warnings.push('No host is set up. Run `hive-mind setup`.');
      report(options, health, healthLines);
    },
  );

  command(program, 'init', 'create the data folder and the store, or migrate them').action(
    (options: CommonOptions) => {
      const created = !existsSync(dataPath(resolveDataDir(), 'store'));
      return withMemory(FEATURES, (memory) => {
        const { path } = memory.writable(memory.globalPath);
        report(options, { data_dir: memory.dataDir, store: path, created }, () => `${path} is ready.`);
      });
    },
  );
}
