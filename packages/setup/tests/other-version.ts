import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { VERSION } from '@hive-mind/kit';
import { builtCommand } from '#testing/sandbox';

/** Copies the built `hive-mind` into `folder` as another version, perhaps with a migration more. Gives its script. */
export function copyAsVersion(folder: string, version: string, migration?: string): string {
  cpSync(dirname(builtCommand('hive-mind')), folder, { recursive: true });
  const versionField = new RegExp(`(name: ?"@hive-mind/kit",\\s*version: ?)"${VERSION}"`);
  for (const name of readdirSync(folder, { recursive: true }).filter((file) => file.endsWith('.cjs'))) {
    const code = readFileSync(join(folder, name), 'utf8').replace(versionField, `$1"${version}"`);
    const migrated =
      migration && code.replace(/\bMIGRATIONS ?= ?\[[^\]]+/, `$&,${JSON.stringify(migration)}`);
    writeFileSync(join(folder, name), migrated ?? code);
  }
  return join(folder, 'hive-mind.cjs');
}
