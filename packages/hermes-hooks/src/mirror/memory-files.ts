import { join } from 'node:path';
import { readIfExists, withoutExportedRules } from '@hive-mind/shim-core/internal';
import { digestOf, type Item } from './item.js';

export const ENTRY_SEPARATOR = '\n§\n';

export const memoryFile = (home: string, file: string): string => join(home, 'memories', file);

export function readEntries(path: string): string[] {
  const entries = (readIfExists(path) ?? '').replaceAll('\r\n', '\n').split(ENTRY_SEPARATOR);
  return [...new Set(entries.map((entry) => entry.trim()).filter(Boolean))];
}

export function memoryItems(home: string): Item[] {
  return ['MEMORY.md', 'USER.md'].flatMap((file) =>
    readEntries(memoryFile(home, file))
      .flatMap((entry) => withoutExportedRules(entry).trim() || [])
      .map((text) => {
        const digest = digestOf(text);
        return { key: `${file} ${digest}`, digest, text, file };
      }),
  );
}
