import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { box } from '#testing/isolate';
import { shop, spoolTurn } from '../../../core/tests/kit';
import { liveSession, web } from '../kit';
import { newContext, newPage, soon, visit } from './kit';

/** Another site, on another port of this machine. */
async function otherSite() {
  const asked = [];
  const server = createServer((request, response) => {
    asked.push([request.url, ...request.rawHeaders].join('\n'));
    response.setHeader('Content-Type', 'text/html').end('<p>Another site');
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  return { origin: `http://127.0.0.1:${server.address().port}`, asked };
}

test('stored HTML, script and images are plain text in every view', async () => {
  const { origin, asked } = await otherSite();
  const tag = `<img src="${origin}/a" onerror="window.ran=1">`;
  const pieces = [
    tag,
    '<script>window.ran=1</script>',
    `<iframe src="${origin}/b"></iframe><style>@import "${origin}/c";</style>`,
    `![picture](${origin}/d)`,
    `${origin}/e`,
    'Entities stay: &lt;b&gt; &amp;',
  ];
  const hostile = `${pieces.join('\n\n')}\n\n[click](javascript:window.ran=1)`;
  await liveSession('codex', 'past').turn(`We decided to use ${tag} for the Stripe webhook.`, hostile);
  const session = liveSession('claude-code', 'now');
  await session.turn('What did we decide about the Stripe webhook?', hostile);
  for (const args of [
    ['task', 'create', tag],
    ['broadcast', tag],
    ['handoff', 'create', '--done', tag],
  ])
    expect(box.cli([...args, '--peer', 'ann'], { cwd: shop() }).code).toBe(0);
  expect(box.cli(['rules', 'add', hostile], { cwd: shop() }).code).toBe(0);

  const page = await visit();
  const expected = {
    '/rules': [hostile],
    '/memory?q=onerror': [tag],
    '/sessions': [...pieces, 'click (javascript:window.ran=1)', 'Injected'],
    '/wiki': ['<img src=', 'onerror="window.ran=1">'],
    '/mesh': [`#1 ${tag}`, `Done: ${tag}`],
  };
  for (const [path, shown] of Object.entries(expected)) {
    await page.goto(new URL(path, page.url()).href);
    for (const text of shown) await soon(() => page.locator('main').textContent()).toContain(text);
    expect(
      await page.locator('main :is(img, script, iframe, style, [onerror], a:not([href^="/"]))').count(),
    ).toBe(0);
    expect(await page.evaluate(() => window.ran)).toBeUndefined();
  }
  expect(asked).toEqual([]);
});

test('a browser without the token sees nothing', async () => {
  spoolTurn('The quokka stays secret');
  const stranger = await newPage();
  await stranger.goto(`${web().origin}/memory`);
  await stranger.getByText('hive-mind web').waitFor();
  expect(await stranger.textContent('body')).not.toContain('quokka');
});

test('another port is never sent the token, and bookmarks work, even one with an old token', async () => {
  spoolTurn('The quokka stays secret');
  const { url, origin, token } = web();
  const context = await newContext();
  const page = await context.newPage();
  await page.goto(url);
  await page.getByText('quokka').first().waitFor();

  const other = await otherSite();
  await page.evaluate((address) => location.assign(address), other.origin);
  await page.getByText('Another site').waitFor();
  const inReach = await page.evaluate(() => [document.cookie, document.referrer, { ...localStorage }]);
  expect([inReach, await context.cookies()]).toEqual([['', '', {}], []]);
  expect(other.asked.join()).not.toContain(token);

  for (const bookmark of ['/memory?q=quokka&token=old', '/memory?q=quokka']) {
    const tab = await context.newPage();
    await tab.goto(origin + bookmark);
    await tab.getByText('stays secret').first().waitFor();
    expect(tab.url()).toBe(`${origin}/memory?q=quokka`);
  }
});

test('a page on another port can neither read, forget nor frame, although the browser has the token', async () => {
  const [{ id }] = spoolTurn('The quokka stays');
  const { url, origin } = web();
  const page = await newPage();
  await page.goto(url);
  await page.getByText('quokka').first().waitFor();
  await page.goto((await otherSite()).origin);

  const outcomes = await page.evaluate(
    async ([target, body]) => {
      const frame = Object.assign(document.createElement('iframe'), { src: target });
      await new Promise((loaded) => Object.assign(document.body.appendChild(frame), { onload: loaded }));
      const post = {
        method: 'POST',
        credentials: 'include',
        body,
        headers: { 'Content-Type': 'application/json' },
      };
      const tries = [
        fetch(`${target}/api/search`, { credentials: 'include' }),
        fetch(`${target}/api/forget`, post),
        fetch(`${target}/api/forget`, { ...post, mode: 'no-cors' }),
      ];
      return (await Promise.allSettled(tries)).map(({ status }) => status);
    },
    [origin, JSON.stringify({ ids: [id] })],
  );
  expect(outcomes).toEqual(['rejected', 'rejected', 'rejected']);
  expect(await page.frames()[1].content()).not.toContain('page.js');
  expect(box.frames()).toHaveLength(1);
});
