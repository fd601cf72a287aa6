import { existsSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { type Env, realPath } from '@hive-mind/shim-core/internal';
import { hermesRoot } from './homes.js';

const IS_WINDOWS = process.platform === 'win32';
const PYTHON = IS_WINDOWS ? 'python.exe' : 'python3';

/** The Python that runs Hermes if it can be found, else the one that runs the wheel's command, else that on PATH. */
export function findPython(env: Env): string {
  const hermes = (env.PATH ?? env.Path ?? '')
    .split(delimiter)
    .map((folder) => join(folder, IS_WINDOWS ? 'hermes.exe' : 'hermes'))
    .find(existsSync);
  const candidates = [
    join(hermesRoot(env), 'hermes-agent', 'venv', IS_WINDOWS ? 'Scripts' : 'bin', PYTHON),
    hermes && join(dirname(realPath(hermes)), PYTHON),
    env.HIVE_MIND_PYTHON,
  ];
  return candidates.find((path) => path && existsSync(path)) ?? PYTHON;
}
