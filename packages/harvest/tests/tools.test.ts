import { symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { box } from '#testing/isolate';
import { connect, refusal } from '../../mcp-server/tests/kit';

const CHATS = JSON.stringify([
  { uuid: 'c1', chat_messages: [{ uuid: 'm1', sender: 'human', text: 'Invoices are numbered by year.' }] },
]);
const CLOSED = refusal('agents_ingest_outside');

test('what an agent imports goes to its project, once, and is listed', async () => {
  const { call } = await connect();
  expect(await call('harvest_import', { source: 'claude', data: CHATS })).toMatchObject({
    source: 'claude-ai',
    frames_created: 1,
  });
  box.write('shop/chats.json', CHATS);
  expect(await call('harvest_import', { file_path: 'chats.json' })).toMatchObject({
    frames_created: 0,
    duplicates_skipped: 1,
  });
  expect(await call('harvest_import', { source: 'chatgpt', data: CHATS })).toEqual(
    refusal('reads as claude-ai'),
  );
  expect(await call('recall_memory', { query: 'invoices' })).toHaveLength(1);
  expect(await call('harvest_sources')).toContainEqual(
    expect.objectContaining({ source: 'claude-ai', frames_created: 1, last_synced: expect.any(String) }),
  );
});

test('no path or link leads out of the project until the user allows it', async () => {
  const { call } = await connect();
  const diary = box.write('private/diary.md', '# Diary\n\nWalnuts again.');
  box.write('shop/docs/guide.md', '# Guide\n\nDeploy with care.');
  symlinkSync(diary, box.path('shop/docs/link.md'));
  symlinkSync(box.path('private'), box.path('shop/docs/out'));
  for (const path of [diary, '../private/diary.md', 'docs/link.md', 'docs/out/diary.md']) {
    expect(await call('ingest_source', { content: path })).toEqual(CLOSED);
    expect(await call('harvest_import', { file_path: path })).toEqual(CLOSED);
  }
  expect(await call('ingest_source', { content: './docs' })).toMatchObject({ frames_created: 1 });
  expect(await (await connect({ folder: '.' })).call('ingest_source', { content: diary })).toEqual(CLOSED);
  expect(box.filesHolding('walnuts')).toEqual([]);

  box.settings({ agents_ingest_outside: true });
  expect(await call('ingest_source', { content: diary })).toMatchObject({ frames_created: 1 });
});

test('a URL is fetched only if the user allows it, and nothing is imported under pause', async () => {
  let requests = 0;
  const server = createServer((_, response) => response.end(`Request ${++requests} was about pears.`));
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close());
  const content = `http://127.0.0.1:${server.address().port}/`;
  const { call } = await connect();
  expect(await call('ingest_source', { content })).toEqual(CLOSED);
  expect(requests).toBe(0);
  box.settings({ agents_ingest_outside: true });
  expect(await call('ingest_source', { content, importance: 'critical' })).toMatchObject({
    frames_created: 1,
  });
  expect(await call('recall_memory', { query: 'pears' })).toMatchObject([{ importance: 'critical' }]);
  box.settings({ paused: true });
  expect(await call('ingest_source', { content: 'Some plain words.' })).toEqual(refusal('paused'));
});
