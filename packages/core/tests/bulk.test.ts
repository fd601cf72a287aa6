import { encodeFrame } from '@hive-mind/shim-core/internal';
import { expect, test } from 'vitest';
import { box } from '#testing/isolate';
import { BulkWriter } from '../src/ingest/bulk-writer';
import { Reading } from '../src/ingest/reading';
import { waitingFiles } from '../src/ingest/spool-files';
import { listSessions } from '../src/reports/listings';
import { daysAgo, found, open, shop, spoolTurn, stored } from './kit';

const reply = (turnId, text, fields = {}) =>
  encodeFrame({ type: 'reply', source: 'codex', sessionId: 'past', cwd: shop(), turnId, text, ...fields });

function writeBatches(memory, batches) {
  const writer = new BulkWriter(memory);
  for (const frames of batches) {
    writer.write(memory.globalPath, (intake) => {
      for (const frame of frames) intake.fromHistory(frame, new Reading());
    });
  }
  writer.finish();
}

test('a turn that ends twice in one batch is found by its later reply alone', () => {
  const memory = open();
  writeBatches(memory, [[reply('1', 'Chose the walrus.'), reply('1', 'Chose the penguin.')]]);
  expect([found(memory, 'walrus'), found(memory, 'penguin')]).toEqual([[], ['Chose the penguin.']]);
});

test('a batch that goes back and forth between projects files each frame in its own', () => {
  const memory = open();
  const blog = box.folder('blog');
  const [earlier, later] = [daysAgo(2), daysAgo(1)];
  writeBatches(memory, [
    [
      reply('1', 'Walrus one.', { timestamp: earlier }),
      reply('2', 'Walrus two.', { timestamp: earlier, cwd: blog }),
      reply('3', 'Walrus three.', { timestamp: earlier }),
      reply('4', 'Walrus four.', { timestamp: later }),
    ],
  ]);
  expect([found(memory, 'walrus').length, found(memory, 'walrus', blog)]).toEqual([3, ['Walrus two.']]);
  expect(listSessions(memory.allViews(), 5)).toMatchObject([
    { frames: 3, last_at: later },
    { frames: 1, last_at: earlier },
  ]);
  expect(memory.existing()[0]?.value('SELECT max(last_at) FROM sessions')).toBe(Date.parse(later));
});

test('many batches leave one segment, and take in what hooks spooled meanwhile', () => {
  const memory = open();
  spoolTurn('Said during the harvest.');
  writeBatches(
    memory,
    Array.from({ length: 20 }, (_, turn) => [reply(`${turn}`, `Walrus ${turn}.`)]),
  );
  expect(waitingFiles(box.dataDir)).toEqual([]);
  expect(memory.existing()[0]?.value('SELECT count(DISTINCT segid) FROM frame_terms_idx')).toBe(1);
  expect(stored(memory)).toHaveLength(21);
});
