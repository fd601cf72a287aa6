import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { listDir } from '@hive-mind/shim-core/internal';

/** All that is sure to survive PowerShell 5.1, which reads the payload in the console's code page. */
const asciiOf = (name: string) => name.replace(/[^ -~]|\?/g, '');

/** The folders that a garbled path can stand for, the likeliest first. `named` is from the environment, which is not garbled. */
export function foldersMeant(path: string, named: string): string[] {
  if (asciiOf(path) === path || existsSync(path)) return [path];
  const isNamed = named && resolve(asciiOf(named)) === resolve(asciiOf(path));
  const found = isNamed ? [named] : onDisk(path);
  return found.length > 0 ? found : [path];
}

function onDisk(path: string): string[] {
  if (existsSync(path) || dirname(path) === path) return [path];
  const isMeant = (name: string) =>
    asciiOf(name) === asciiOf(basename(path)) && (name === basename(path) || name !== asciiOf(name));
  return onDisk(dirname(path)).flatMap((parent) =>
    listDir(parent)
      .filter(isMeant)
      .map((name) => join(parent, name)),
  );
}
