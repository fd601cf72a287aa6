// What the console says is what happened.
import { expect, test } from 'vitest';
import { HostSession, install } from '#testing/host-session';
import { box } from '#testing/isolate';
import { builtCommand } from '#testing/sandbox';
import { claudeCode } from '../../../claude-code-hooks/tests/fixture';
import { daysAgo, shop, spoolTurn } from '../../../core/tests/kit';
import { liveSession } from '../kit';
import { press, soon, texts, visit } from './kit';

const cli = (...args) => box.cli([...args, '--json'], { cwd: shop() }).json;
const peerSession = (id = 'now') => liveSession('claude-code', id, shop(), { isPeer: true });
const stateOf = (page) => texts(page, '.tiles dd');

test('Health is well only when it is, and knows no count that it cannot read', async () => {
  new HostSession(box, claudeCode, install(box, claudeCode), shop()).turn('Hello', 'Hi.');
  const page = await visit('/health');
  await stateOf(page).toEqual(['All is well', '2', '1', '0']);
  box.settings({ capture: false });
  await stateOf(page).toContain('1 warning');
  await texts(page, '.notice .command').toEqual(['hive-mind config set capture true']);
  box.write('.hive-mind/config.json', '{');
  await stateOf(page).toEqual(['1 problem', 'Unknown', 'Unknown', '0']);
  box.settings({});
  await stateOf(page).toContain('All is well');
});

test("a prompt that brought the mesh's news shows it, until what it quotes is forgotten", async () => {
  const session = peerSession();
  await session.start();
  const long = `${'Mind the cart. '.repeat(39)}Do NOT push to production`;
  expect(cli('msg', 'send', 'claude-a', long, '--peer', 'ann').notice).toBeUndefined();
  cli('lock', 'acquire', 'port:3000', '--peer', 'ann');
  const told = await session.turn('Hello', 'Hi.');
  expect(told).toContain(long);
  const page = await visit('/sessions');
  await texts(page, '.told pre').toEqual([told]);
  expect(await page.getByText('Stayed silent').count()).toBe(0);

  await page.keyboard.press('4');
  await page.getByText('delivered to claude-a').waitFor();
  const dies = `node ${builtCommand('hive-mind-cli')} lock acquire port:4000; kill -9 $PPID`;
  box.cli(['run', '--peer', 'bob', '--', 'sh', '-c', dies], { cwd: shop() });
  await texts(page, '.lock .badge').toEqual(['gone']);
  await page.keyboard.press('2');
  cli('forget', '--match', 'production', '--yes');
  await texts(page, '.told p').toEqual(['Its words are no longer kept.']);
  expect(box.filesHolding('Mind the cart')).toEqual([]);
});

test('a reply that was updated after it was sent says so', async () => {
  const turn = { turnId: 'one' };
  spoolTurn('Why does the Stripe webhook retry?', 'The Stripe webhook retries since it gets a 504.', turn);
  cli('status');
  expect(
    await liveSession('claude-code', 'now').turn(
      'What did we find about the Stripe webhook retries?',
      'A timeout.',
    ),
  ).toContain('504');
  spoolTurn(
    'Why does the Stripe webhook retry?',
    'On second thoughts the signature is wrong, and that is why.',
    turn,
  );
  const page = await visit('/sessions?in=claude-code&session=now');
  await press(page, 'As sent');
  await texts(page, '.told pre').toEqual([expect.stringContaining('it has changed since')]);
  expect(await page.locator('aside').innerText()).not.toContain('second thoughts');
});

test('a prompt is shown as typed, in its conversation, in lists and in the wiki', async () => {
  const typed = 'Use `x` in __init__.py, a*b*c, a**b**c and C:\\Users\\me\\_x';
  spoolTurn(typed, 'That is in `src/cart.ts` now, with tests.', { files: ['src/cart.ts'] });
  const page = await visit('/memory?q=Users');
  for (const selector of ['.row .passage', '.message.user .markdown'])
    await texts(page, selector).toContain(typed);
  await page.keyboard.press('2');
  await texts(page, '.timeline .passage').toEqual([typed]);
  cli('remember', `Always ${typed}`);
  await page.keyboard.press('3');
  await texts(page, '.wiki-page').toEqual([
    expect.stringContaining('__init__.py, a*b*c, a**b**c and C:\\Users\\me\\_x'),
  ]);
});

test('every session can be reached, though all have one time', async () => {
  const timestamp = daysAgo(1);
  for (let n = 0; n < 110; n++) spoolTurn(`Session ${n}`, undefined, { sessionId: `s${n}`, timestamp });
  const page = await visit('/sessions');
  const seen = new Set();
  for (const total of [50, 100, 110]) {
    await soon(async () => {
      for (const title of await page.locator('.row .passage').allTextContents()) seen.add(title);
      return seen.size;
    }).toBe(total);
    if (total < 110) await page.getByText('Older sessions').click();
  }
});

test('"See what it was told" opens that turn, and Back returns to the same place', async () => {
  const turns = Array.from({ length: 50 }, (_, n) =>
    spoolTurn(`Prompt ${n}`, `Reply ${n}`, { timestamp: daysAgo(1 - n / 100) }),
  );
  const page = await visit(`/memory?id=${turns[25][0].id}`);
  await page.getByText('See what it was told').click();
  await texts(page, '.annotated .message[aria-current=true] .markdown').toEqual(['Prompt 25']);
  const place = await page.getByText('Prompt 25', { exact: true }).boundingBox();
  expect(place.y).toBeLessThan(page.viewportSize().height / 2);

  await page.getByText('Follow the latest').click();
  const cited = page.locator('.message', { hasText: 'Prompt 38' }).getByRole('link');
  await cited.scrollIntoViewIfNeeded();
  const { y } = await cited.boundingBox();
  await cited.click();
  spoolTurn('Elsewhere', 'And later.', { sessionId: 'other', cwd: box.folder('blog') });
  await texts(page, '[aria-label=Project] option').toContain('blog');
  await page.goBack();
  await soon(async () => (await cited.boundingBox())?.y).toBeCloseTo(y, -1);
});

test('the wiki keeps its project on Back, and loses what is forgotten', async () => {
  const {
    ids: [id],
  } = cli('remember', 'Always pack the marmalade first.');
  const page = await visit('/wiki');
  await page.locator('.wiki-page').getByRole('link', { name: id }).click();
  spoolTurn('Elsewhere', 'And later.', { sessionId: 'other', cwd: box.folder('blog') });
  await texts(page, '[aria-label=Project] option').toContain('blog');
  await page.goBack();
  await texts(page, '.wiki-page').toEqual([expect.stringContaining('marmalade')]);
  cli('forget', id, '--yes');
  await soon(() => page.locator('main').innerText()).not.toContain('marmalade');
});

test('the focus follows the work on a phone', async () => {
  for (let n = 0; n < 15; n++) spoolTurn(`Prompt ${n}`, `Reply ${n}`, { timestamp: daysAgo(1 - n / 100) });
  const page = await visit('/memory', { viewport: { width: 390, height: 800 } });
  const focused = () =>
    soon(() =>
      page.evaluate(() => `${document.activeElement.tagName} ${document.activeElement.textContent}`),
    );
  await page.locator('.row', { hasText: 'Prompt 9' }).press('Enter');
  await focused().toMatch(/^ARTICLE .*Prompt 9/);
  for (const key of ['Tab', 'Tab', 'Tab', 'Enter']) await page.keyboard.press(key);
  await page.getByLabel('What holds now').fill('x'.repeat(40_000));
  await page.getByRole('button', { name: 'Save the correction' }).press('Enter');
  await texts(page, 'dialog .notice').toEqual([
    expect.stringMatching(/^That is over the limit of [\d,]+ characters\. Shorten it/),
  ]);
  await focused().toMatch(/^TEXTAREA/);
  await page.keyboard.press('Shift+Tab');
  await focused().toBe('BUTTON Save the correction');
  await page.keyboard.press('Escape');
  await focused().toBe('BUTTON Correct');
  await page.keyboard.press('Escape');
  await focused().toMatch(/^A .*Prompt 9/);

  await page.keyboard.press('Enter');
  await focused().toMatch(/^ARTICLE/);
  for (const key of ['Tab', 'Tab', 'Tab', 'Tab', 'Enter']) await page.keyboard.press(key);
  await page.getByLabel(/rest of the turn too: 1 other message/).check();
  await press(page, 'Forget for good');
  await focused().toMatch(/^A .*Reply 14/);
  expect(box.frames().filter(({ content }) => content.endsWith(' 9'))).toEqual([]);
});

test('what is not there is said in plain words, with a way on', async () => {
  spoolTurn('Hello', 'Hi.');
  const fresh = box.folder('fresh');
  box.cli(['peer', 'tag', 'x', '--peer', 'ann'], { cwd: fresh });
  const page = await visit(`/wiki?project=${fresh}`);
  await texts(page, '.empty h2').toEqual(['No pages yet']);
  await page.keyboard.press('6');
  await texts(page, '.empty h2').toEqual(['No rules yet']);
  for (const path of ['/sessions?in=codex&session=gone', '/memory?id=gone', '/rules?project=gone']) {
    await page.goto(new URL(path, page.url()).href);
    await texts(page, '.empty p').toEqual([expect.stringMatching(/stored.*See the latest/)]);
    expect(await page.getByRole('alert').count()).toBe(0);
  }
});
