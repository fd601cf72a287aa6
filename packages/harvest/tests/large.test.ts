import { once } from 'node:events';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { openMemory } from '@hive-mind/core';
import { USER } from '@hive-mind/shim-core/internal';
import { expect, it, test } from 'vitest';
import { harvest } from '#testing/harvest';
import { jsonLines } from '#testing/host-session';
import { box } from '#testing/isolate';
import { REPO } from '#testing/sandbox';

const TURNS = 600;
/** Takes each file past the size from which a second thread reads it. */
const PADDING = { padding: 'x'.repeat(4000) };

test('a large history, and a large export of it, arrive whole and in order', () => {
  const session = { sessionId: 'long', cwd: box.folder('shop'), timestamp: '2026-01-01T00:00:00.000Z' };
  const records = Array.from({ length: TURNS }, (_, turn) => [
    { type: 'user', promptId: `${turn}`, message: { content: `Question ${turn} ☃` }, ...session, ...PADDING },
    { type: 'assistant', message: { content: `Answer ${turn}`, stop_reason: 'end_turn' }, ...session },
  ]).flat();
  const path = box.write('long.jsonl', `${jsonLines(records)}not JSON\n`);
  expect(harvest(path)).toMatchObject({
    added: 2 * TURNS,
    errors: 1,
    problems: [`${path}:${2 * TURNS + 1} is not a JSON object.`],
  });
  const frames = box.frames();
  expect(frames.map(({ content }) => content)).toEqual(records.map(({ message }) => message.content));

  const env = { HIVE_MIND_DATA_DIR: box.path('elsewhere') };
  const exported = box.write('export.jsonl', jsonLines(frames.map((frame) => ({ ...frame, ...PADDING }))));
  expect(box.cli(['import', exported, '--json'], { env }).json).toMatchObject({
    added: 2 * TURNS,
    errors: 0,
  });
  expect(box.cli(['export'], { env }).stdout).toBe(jsonLines(frames));
});

it.each([0, 2000])(
  'refuses JSON Lines in Windows-1252, after %i sound lines, and stores no damaged text',
  (sound) => {
    const lines = Array.from({ length: sound + 1 }, (_, index) => ({
      role: 'user',
      text: index < sound ? `A sound line, number ${index}.` : 'Café José',
    }));
    const path = box.write('chat.jsonl', Buffer.from(jsonLines(lines), 'latin1'));
    const { code, stderr } = box.cli(['harvest', path]);
    expect([code, stderr]).toEqual([
      1,
      expect.stringContaining(`${path}:${sound + 1} has bytes that are not UTF-8`),
    ]);
    expect(box.filesHolding('\ufffd Jos')).toEqual([]);
  },
);

it('imports an export that PowerShell saved as UTF-16', () => {
  box.cli(['remember', 'Café José']);
  const path = box.write('export.jsonl', Buffer.from(`\ufeff${box.cli(['export']).stdout}`, 'utf16le'));
  const env = { HIVE_MIND_DATA_DIR: box.path('elsewhere') };
  expect(box.cli(['import', path, '--json'], { env }).json).toMatchObject({ added: 1, errors: 0 });
});

it('imports every line but one that is torn in the middle of a character', () => {
  for (const text of ['One.', 'Two.']) box.cli(['remember', text]);
  const [first, second] = box.cli(['export']).stdout.split('\n');
  const torn = Buffer.concat([
    Buffer.from(`${first}\n{"content": "`),
    Buffer.from([0xc3]),
    Buffer.from(`\n${second}\n`),
  ]);
  const env = { HIVE_MIND_DATA_DIR: box.path('elsewhere') };
  expect(box.cli(['import', box.write('torn.jsonl', torn), '--json'], { env }).json).toMatchObject({
    added: 2,
    problems: [expect.stringContaining('torn.jsonl:2 has bytes')],
  });
});

test('the reading thread, asked to, finds the terms that the writer would have found', async () => {
  const session = { sessionId: 'one', cwd: box.folder('shop'), timestamp: '2026-01-01T00:00:00.000Z' };
  const edit = { type: 'tool_use', id: 't', name: 'Edit', input: { file_path: 'src/cartTotals.ts' } };
  const path = box.write(
    'one.jsonl',
    jsonLines([
      { type: 'user', promptId: '1', message: { content: 'Why are the totals rounded?' }, ...session },
      { type: 'assistant', message: { content: [edit] }, ...session },
      {
        type: 'user',
        promptId: '1',
        message: { content: [{ type: 'tool_result', tool_use_id: 't' }] },
        ...session,
      },
      { type: 'assistant', message: { content: 'They were floats.', stop_reason: 'end_turn' }, ...session },
    ]),
  );
  harvest(path);
  const memory = openMemory({ dataDir: box.dataDir, features: [] }, USER, { readOnly: true });
  const indexed = memory.existing()[0].all('SELECT terms FROM frame_terms');
  memory.close();

  const transcripts = [{ host: 'claude-code', path, modifiedAt: 0 }];
  const thread = new Worker(join(REPO, 'packages/cli/dist/reader-thread.cjs'), {
    workerData: { settings: memory.settings, transcripts },
  });
  thread.postMessage({ withTerms: true });
  const [json] = await once(thread, 'message');
  await thread.terminate();
  const found = JSON.parse(json).finds.map(({ frame }) => frame.terms);
  expect(found).toEqual(indexed.map(({ terms }) => terms));
  expect(found[1]).toContain('carttot');
});
