import { existsSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { asRecord, ifExists, parseObject, readIfExists, shortHash } from '@hive-mind/shim-core/internal';
import { digestOf, type Item } from './item.js';

const SKILL_FILE = 'SKILL.md';
const FRONT_MATTER_NAME = /^---\r?\n(?:(?!---).*\r?\n)*?name:[ \t]*["']?([^"'\r\n]+)/;

/** Hidden folders hold archived skills and the hub's records. Linked ones are someone else's. */
function skillFolders(folder: string): string[] {
  return (ifExists(() => readdirSync(folder, { withFileTypes: true })) ?? [])
    .filter((entry) => entry.isDirectory() && !entry.name.startsWith('.'))
    .map(({ name }) => join(folder, name))
    .flatMap((path) => (existsSync(join(path, SKILL_FILE)) ? path : skillFolders(path)));
}

/** Those that came with Hermes, or from its hub. */
function stockNames(root: string): Set<string> {
  const manifest = readIfExists(join(root, '.bundled_manifest')) ?? '';
  const fromHub = asRecord(parseObject(readIfExists(join(root, '.hub', 'lock.json')) ?? '')?.installed);
  return new Set([
    ...manifest.split('\n').map((line) => line.replace(/:.*/s, '').trim()),
    ...Object.keys(fromHub),
  ]);
}

/** A staged skill is not in this folder until the user approves it. */
export function skillItems(home: string): Item[] {
  const root = join(home, 'skills');
  const stock = stockNames(root);
  return skillFolders(root).flatMap((folder) => {
    const name = basename(folder);
    const text = stock.has(name) ? undefined : readIfExists(join(folder, SKILL_FILE));
    if (!text?.trim() || stock.has(FRONT_MATTER_NAME.exec(text)?.[1]?.trim() ?? name)) return [];
    return {
      key: skillKey(name),
      digest: digestOf(text),
      text,
      file: SKILL_FILE,
      labels: { skill_id: name },
    };
  });
}

export const skillKey = (name: string): string => `${SKILL_FILE} ${shortHash(basename(name))}`;
