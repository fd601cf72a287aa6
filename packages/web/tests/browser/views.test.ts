import { createLogger } from '@hive-mind/shim-core/internal';
import { expect, test } from 'vitest';
import { HostSession, install } from '#testing/host-session';
import { box } from '#testing/isolate';
import { claudeCode } from '../../../claude-code-hooks/tests/fixture';
import { shop, spoolTurn } from '../../../core/tests/kit';
import { liveSession } from '../kit';
import { press, soon, texts, visit } from './kit';

const VIEWS = ['Memory', 'Sessions', 'Wiki', 'Mesh', 'Health', 'Rules'];
const containing = (...parts) => parts.map((part) => expect.stringContaining(part));
const show = (page, view) => page.getByRole('navigation').getByRole('link', { name: view }).click();
const cli = (...args) => box.cli([...args, '--json'], { cwd: shop() }).json;

function discussCaching() {
  for (const topic of ['carts', 'prices', 'sessions'])
    spoolTurn(`Cache the ${topic}`, `The ${topic} are cached in Redis by \`src/cache.ts\`.`, {
      files: ['src/cache.ts'],
    });
}

test('Sessions shows a real hook’s turn as it happens, beside what was injected or the silence', async () => {
  await liveSession('codex', 'past').turn(
    'Why does the webhook retry?',
    'The webhook retries since Stripe gets a 504.',
  );
  const session = new HostSession(box, claudeCode, install(box, claudeCode), shop());
  const page = await visit('/sessions');
  await texts(page, '.row .host').toEqual(['Codex']);

  const injected = session.prompt('What did we find about the Stripe webhook retries?');
  await texts(page, '.row .host').toEqual(['Claude Code', 'Codex']);
  await texts(page, '.told .reason').toContainEqual(expect.stringMatching(/“Stripe”.*Scored \d/));
  await press(page, 'As sent');
  expect(injected).toContain(await page.locator('.told pre').textContent());

  session.reply('It was a timeout.');
  session.turn('Thanks', 'Welcome.');
  await texts(page, '.markdown').toEqual(containing('Stripe', 'timeout', 'Thanks', 'Welcome'));
  await page.getByText('Stayed silent').click();
  await texts(page, '.silence p').toEqual(containing('would stay silent'));
});

test('a long session is paged, and followed at its end', async () => {
  for (let turn = 0; turn < 25; turn++)
    spoolTurn(`Prompt ${turn}`, `Reply ${turn}`, { timestamp: new Date(1e12 + turn).toISOString() });
  const page = await visit('/sessions');
  const isInSight = (text) =>
    page
      .getByText(text, { exact: true })
      .last()
      .evaluate((line) => line.getBoundingClientRect().bottom < innerHeight);
  await soon(() => isInSight('Reply 24')).toBe(true);
  spoolTurn('Prompt 25', 'Reply 25');
  await soon(() => isInSight('Reply 25')).toBe(true);
  await page.getByRole('link', { name: '12 earlier messages' }).click();
  await soon(() => page.locator('.markdown').first().textContent()).toBe('Prompt 0');
});

test('Wiki leads from a page to its neighbours, and to the memory that it cites', async () => {
  discussCaching();
  const page = await visit('/wiki');
  await page.locator('.markdown').getByRole('link', { name: 'Redis' }).first().click();
  await texts(page, '.markdown h2').toEqual(['Redis']);
  await texts(page, '.middle b').toEqual(['Redis']);
  await page.locator('.neighbours li').getByRole('link', { name: 'cache.ts' }).click();
  await texts(page, '.markdown h2').toEqual(['src/cache.ts']);
  await page.goBack();
  await texts(page, '.markdown h2').toEqual(['Redis']);
  await page.locator('.markdown a code').first().click();
  await texts(page, '.message[aria-current=true]').toEqual(containing('cached in Redis'));
});

test('Mesh follows its peers, and a person creates a task, sends a message and releases a lock', async () => {
  cli('lock', 'acquire', 'port:3000', '--peer', 'ann');
  const page = await visit('/mesh');
  await texts(page, '.peers .host').toEqual(['ann']);

  await press(page, 'New task');
  await page.getByLabel('Title').fill('Fix the cart');
  await press(page, 'Create the task');
  await texts(page, '[aria-label=Pending] .task').toEqual(containing('Fix the cart'));
  cli('task', 'claim', '1', '--peer', 'bob');
  await texts(page, '[aria-label="In hand"] .host').toEqual(['bob']);

  await press(page, 'New message');
  await page.getByRole('textbox', { name: 'Message' }).fill('Mind the totals');
  await page.getByRole('combobox', { name: 'To' }).selectOption('bob');
  await press(page, 'Send');
  await texts(page, '[aria-label=Messages] li').toEqual(containing('Mind the totals'));
  expect(JSON.stringify(cli('msg', 'inbox', '--peer', 'bob'))).toContain('Mind the totals');

  await press(page, 'Release');
  await press(page, 'Release the lock');
  await texts(page, '[aria-label=Locks] li').toEqual(containing('Nothing is locked'));
  expect(cli('lock', 'acquire', 'port:3000', '--peer', 'bob')).toMatchObject({ holder: 'bob' });

  cli('handoff', 'create', '--left', 'The rounding', '--peer', 'bob');
  await texts(page, '[aria-label=Handoffs] li').toEqual(containing('The rounding'));
});

test('Health charts the turns, and says how to mend a host', async () => {
  new HostSession(box, claudeCode, install(box, claudeCode), shop()).turn('Hello', 'Hi.');
  const page = await visit('/health');
  const card = '[aria-label=claude-code]';
  await texts(page, '.tiles dd').toEqual(['All is well', '2', '1', '0']);
  await texts(page, card).toEqual([expect.stringMatching(/Installed.*just now.*Prompt hook\d+ ms/)]);
  await texts(page, '.chart figcaption').toEqual(['Claude Code 1 turn']);
  await texts(page, '.absent .command').toContain('hive-mind install codex');

  createLogger(box.dataDir, 'claude-code').error('disk I/O error');
  await page.reload();
  await texts(page, card).toEqual([expect.stringMatching(/Needs attention.*disk I\/O error/)]);
  await texts(page, '.notice .command').toEqual(['hive-mind verify claude-code']);
});

test('with nothing stored, each view says what to do next; and so does a stopped console', async () => {
  const page = await visit();
  for (const view of VIEWS) {
    await show(page, view);
    await texts(page, `main.${view.toLowerCase()} .command`).toContain('hive-mind setup');
  }
  box.cli(['down']);
  await texts(page, '.empty').toEqual([expect.stringMatching(/has stopped.*hive-mind web/)]);
});

test('on a phone no view is wider than the screen, and a hit opens and closes', async () => {
  discussCaching();
  spoolTurn(`Long ${'word'.repeat(60)}`, `\`\`\`\n${'wide '.repeat(60)}\n\`\`\``);
  cli('rules', 'add', `Keep ${'word'.repeat(60)} short`);
  cli('lock', 'acquire', `src/${'deep/'.repeat(20)}file.ts`, '--peer', 'ann');
  const page = await visit('/', { viewport: { width: 360, height: 700 }, hasTouch: true });
  const overflowing = () =>
    page.$$eval('html, .top, .sheet, .rows, .conversation, .wiki-page, .feed', (all) =>
      all.filter((each) => each.scrollWidth > each.clientWidth).map((each) => each.className),
    );
  for (const view of VIEWS) {
    await show(page, view);
    await page.locator(`main.${view.toLowerCase()} :is(.row, .card)`).first().waitFor();
    expect([view, await overflowing()]).toEqual([view, []]);
  }
  await show(page, 'Memory');
  await page.locator('.row').first().tap();
  await page.locator('.message').first().waitFor();
  expect([await overflowing(), await page.locator('.list').isVisible()]).toEqual([[], false]);
  expect((await page.locator('.message[aria-current=true]').boundingBox()).y).toBeLessThan(600);
  await page.locator('.back').tap();
  await page.locator('.row').first().waitFor();
});

test('the theme follows the system, until it is switched', async () => {
  const page = await visit('/', { colorScheme: 'dark' });
  const isDark = () =>
    page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor)[0]) < 128);
  expect(await isDark()).toBe(true);
  await press(page, 'Switch between light and dark');
  await page.reload();
  expect(await isDark()).toBe(false);
});
