// Newer versions rewind by going on in a new rollout, `<thread>_<rollout>.jsonl`, that says how much of an older one it keeps.

import { readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { readFrom } from '@hive-mind/harvest';
import { asRecord, ifExists, type JsonObject } from '@hive-mind/shim-core/internal';

/** The lines of the thread's older rollouts that this one leaves out. `meta` is its first record's payload. */
export function abandonedLines(path: string, { id, history_base }: JsonObject): string[] {
  const name = basename(path);
  if (!name.includes(`${id}_`)) return [];
  const { thread_id: baseId, end_byte_offset: keptBytes } = asRecord(history_base);
  // A rollout is filed by the day that it was begun, until it is archived.
  const root = /^.*[\\/]sessions(?=[\\/])/.exec(path)?.[0] ?? dirname(path);
  const older = (ifExists(() => readdirSync(root, { recursive: true, encoding: 'utf8' })) ?? [])
    .filter((file) => file.endsWith('.jsonl') && file.includes(String(id)))
    .map((file) => ({ file: join(root, file), order: basename(file).replace('.jsonl', '') }))
    .filter(({ order }) => order < name.replace('.jsonl', ''))
    .sort((a, b) => (a.order < b.order ? -1 : 1));
  const base = older.findIndex(({ order }) => order.endsWith(String(baseId)));
  if (baseId && base === -1) return [];
  return older
    .slice(Math.max(0, base))
    .flatMap(({ file }, index) => readFrom(file, baseId && index === 0 ? Number(keptBytes) : 0).split('\n'));
}
