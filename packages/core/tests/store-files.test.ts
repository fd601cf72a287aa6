import { existsSync } from 'node:fs';
import { expect, it } from 'vitest';
import { note, open } from './kit';

it('a closed store is let go at once, so that Windows can remove it', () => {
  const memory = open();
  note(memory, 'Kept.');
  // SQLite deletes the WAL when its last connection has really closed.
  const wal = `${memory.globalPath}-wal`;
  expect(existsSync(wal)).toBe(true);
  memory.close();
  expect(existsSync(wal)).toBe(false);
});

it("a commit is flushed past the drive's cache on macOS", () => {
  const memory = open();
  const store = memory.writable(memory.globalPath);
  expect([store.value('PRAGMA synchronous'), store.value('PRAGMA fullfsync')]).toEqual([2, 1]);
});
