import { expect, test } from 'vitest';
import { jsonLines } from '#testing/host-session';
import { box } from '#testing/isolate';
import { daysAgo, spoolTurn } from '../../../core/tests/kit';
import { press, soon, texts, visit } from './kit';

const ROWS = '.row .passage';
const SOUGHT = '.message[aria-current=true]';

test('search follows the keys and the filters, and its address is a bookmark', async () => {
  spoolTurn(
    'Why is the invoice late?',
    'The **queue** was stuck.\n\n```ts\nconst retries = 3;\n```\n\n| a | b |\n|-|-|\n| 1 | 2 |',
    {
      timestamp: '2026-03-02T10:00:00Z',
    },
  );
  spoolTurn('Never round an invoice', undefined, {
    source: 'cursor',
    sessionId: 'b',
    timestamp: '2026-03-05T10:00:00Z',
  });
  spoolTurn('Write a post', undefined, { cwd: box.folder('blog'), sessionId: 'c' });
  const page = await visit();
  expect(page.url()).not.toContain('token');
  await texts(page, ROWS).toHaveLength(4);

  await page.getByLabel('Search memory').pressSequentially('invoi');
  await texts(page, '.row mark').toEqual(['invoice', 'invoice']);
  await page.getByLabel('To', { exact: true }).fill('2026-03-02');
  await texts(page, ROWS).toEqual(['Why is the invoice late?']);
  await page.locator('.row').click();
  await page.reload();
  await texts(page, `${SOUGHT} .markdown`).toEqual(['Why is the invoice late?']);
  await texts(page, '.markdown :is(strong, pre, td)').toEqual(['queue', 'const retries = 3;', '1', '2']);
  expect(await page.getByLabel('Search memory').inputValue()).toBe('invoi');

  for (const [label, option, found] of [
    ['Host', 'Cursor', 'Never round an invoice'],
    ['Importance', 'Critical', 'Never round an invoice'],
    ['Project', 'blog', 'Write a post'],
  ]) {
    await page.goto(new URL('/memory', page.url()).href);
    await page.getByLabel(label, { exact: true }).selectOption({ label: option });
    await texts(page, ROWS).toEqual([found]);
  }
});

test('each part of a turn is headed by what it is, and a rewound one is marked', async () => {
  const said = {
    host: 'claude-code',
    session_id: 's',
    project: box.folder('shop'),
    origin: 'hook',
    turn: 'p',
  };
  const frames = [
    {
      id: 'p',
      kind: 'prompt',
      role: 'user',
      author: 'user',
      content: 'We decided on Cassandra.',
      labels: { undone: 'true' },
    },
    { id: 'a', kind: 'answer', role: 'user', author: 'user', content: '> Which port?\n9042' },
    {
      id: 'f',
      kind: 'failure',
      role: 'note',
      author: 'agent',
      content: 'Failed: make\n# __init__ is missing',
    },
  ].map((frame, at) => ({ ...said, ...frame, importance: 'important', created_at: daysAgo(3 - at) }));
  box.cli(['import', box.write('export.jsonl', jsonLines(frames))]);
  const page = await visit('/memory?id=a');
  await texts(page, '.message header b').toEqual(['You', 'Your answer', 'Failed command']);
  await texts(page, '.message .badge').toEqual(['Undone']);
  await texts(page, '.message .output').toEqual([frames[2].content]);
});

test('a memory is pinned, corrected and forgotten', async () => {
  const [, reply] = spoolTurn('Which port?', 'The gateway listens on quokka 8443.');
  const page = await visit(`/memory?id=${reply.id}`);
  await press(page.locator(SOUGHT), 'Pin');
  await texts(page, `${SOUGHT} .badge`).toEqual(['Pinned']);
  expect(box.cli(['show', reply.id, '--json']).json.pinned).toBe(true);

  await press(page.locator(SOUGHT), 'Correct');
  await page.getByLabel('What holds now').fill(reply.content);
  await press(page, 'Save the correction');
  await texts(page, 'dialog [role=alert]').toEqual([expect.stringContaining('says already')]);
  await page.getByLabel('What holds now').fill('The gateway listens on 9443.');
  await press(page, 'Save the correction');
  await texts(page, '.correction').toEqual([expect.stringContaining('9443')]);

  await press(page.locator(SOUGHT), 'Forget');
  await press(page, 'Cancel');
  expect(box.filesHolding('quokka')).not.toEqual([]);
  await press(page.locator(SOUGHT), 'Forget');
  await press(page, 'Forget for good');
  await texts(page, '.toast').toEqual(['Forgotten.']);
  await soon(() => page.content()).not.toContain('quokka');
  expect(box.filesHolding('quokka')).toEqual([]);
});

test('forget on the command line scrubs every file while the page is open, and the page follows', async () => {
  const [prompt] = spoolTurn('The quokka stays secret');
  const page = await visit();
  await texts(page, `${SOUGHT} .markdown`).toEqual([prompt.content]);
  expect(box.cli(['forget', prompt.id, '--json']).json).toMatchObject({ forgotten: 1, unscrubbed: [] });
  expect(box.filesHolding('quokka')).toEqual([]);
  await page.getByText('Nothing is remembered yet').waitFor();
});

test('text that is nested without end is shown as it is', async () => {
  const texts = [`${'> '.repeat(500)}deep`, `${'> '.repeat(15_000)}deeper`];
  const [prompt] = spoolTurn(...texts);
  const page = await visit(`/memory?id=${prompt.id}`);
  await soon(() => page.locator('.markdown').allTextContents()).toEqual([
    expect.stringMatching(/deep$/),
    texts[1],
  ]);
});

test('the keyboard alone searches, opens, pins and changes view', async () => {
  spoolTurn('Kiwi first', undefined, { timestamp: daysAgo(2) });
  spoolTurn('Kiwi second', undefined, { sessionId: 'b' });
  spoolTurn('Melon', undefined, { sessionId: 'c' });
  const page = await visit();
  await texts(page, ROWS).toHaveLength(3);
  await page.keyboard.type('/kiwi');
  await texts(page, ROWS).toEqual(['Kiwi second', 'Kiwi first']);
  for (const key of ['ArrowDown', 'j']) await page.keyboard.press(key);
  await texts(page, `${SOUGHT} .markdown`).toEqual(['Kiwi first']);
  for (const key of ['ArrowRight', 'Enter']) await page.keyboard.press(key);
  await texts(page, `${SOUGHT} .badge`).toEqual(['Pinned']);
  await page.keyboard.press('5');
  await soon(() => page.title()).toBe('Health · hive-mind');
});
