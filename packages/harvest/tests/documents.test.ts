import { once } from 'node:events';
import { createServer } from 'node:http';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import { describe, expect, it, onTestFinished } from 'vitest';
import { box } from '#testing/isolate';
import { found, open } from '../../core/tests/kit';
import { download } from '../src/documents/download';
import { MAX_PASSAGE_CHARS } from '../src/documents/passages';
import { documentSourceOf } from '../src/documents/source-of';
import { harvested } from './exports-kit';
import { itemsOf, pdf, read, resaved, textsOf } from './reader-kit';

const RUNBOOK = `---
title: "Runbook"
tags: [ops]
---
Read this first, Zoë.

# Deploying
## Rollback
Run it twice.

~~~sh
# not a heading

make undo
~~~

## Ask Priya
Backups
=======
Nightly.
`;

describe('Markdown and text', () => {
  it('splits at headings, however the file was saved or named', async () => {
    for (const content of [RUNBOOK, ...resaved(RUNBOOK)]) {
      expect(textsOf(await read('runbook.bak', content))).toEqual([
        'Runbook\n\nRead this first, Zoë.',
        'Runbook › Deploying › Rollback\n\nRun it twice.\n\n~~~sh\n# not a heading\n\nmake undo\n~~~',
        'Runbook › Deploying › Ask Priya',
        'Runbook › Backups\n\nNightly.',
      ]);
    }
  });

  it.each([
    ['paragraphs', 'One short paragraph.\n\n'.repeat(400)],
    ['one line', 'A sentence that ends here. '.repeat(400)],
    ['no spaces', `x${'𠮷'.repeat(4000)}`],
  ])('cuts a long text of %s into passages, and loses nothing', async (_, text) => {
    const passages = textsOf(await read('long.txt', text));
    expect(passages.join('').replace(/\s/g, '')).toBe(text.replace(/\s/g, ''));
    for (const passage of passages) {
      expect(passage.length).toBeLessThanOrEqual(MAX_PASSAGE_CHARS + 1);
      expect(passage).toMatch(/[.𠮷]$/u);
    }
  });

  it('keeps out a private block that spans sections', async () => {
    const items = await read(
      'a.md',
      '# Open\nHello.\n<private>\n# Salaries\nAnn earns 9.\n</private>\n# End\nBye.',
    );
    expect(textsOf(items)).toEqual(['Open\n\nHello.', 'End\n\nBye.']);
  });

  it('says when a private tag hides the rest', async () => {
    const items = await read('a.txt', 'Wrap it in <private> tags.\n\nMore.');
    expect(textsOf(items)).toEqual(['Wrap it in']);
    expect(items[0].message).toContain('never closed');
  });

  it.each(['[[Linked note]] first.', '[1] A footnote.', '[ ] Buy milk', '["Quoted"](a.md) link'])(
    'takes %s for prose',
    async (text) => expect(textsOf(await read('a.md', text))).toEqual([text]),
  );

  it('does not guess an encoding, or take data for prose', async () => {
    await expect(read('old.txt', Buffer.from('Café au lait', 'latin1'))).rejects.toThrow('Save it as UTF-8');
    for (const content of ['[{"id": 1', '{"a":1}\n', '[]', Buffer.from([0x89, 0x50, 0, 0])])
      expect(await read('notes.txt', content)).toEqual([]);
  });
});

describe('PDF', () => {
  it('finds a word that is split over two lines or pages', async () => {
    const pages = [
      ['It needs authen-', 'tication, and is read-', 'only. Costs -', 'none. See the hand-'],
      ['book.'],
    ];
    const { texts } = await harvested(box.write('a.pdf', pdf(pages)));
    const hits = ['authentication', 'read-only', 'read', 'handbook'].map((word) => found(open(), word)[0]);
    expect(hits).toEqual([texts[0], texts[0], texts[0], texts[0]]);
    expect(texts[0]).toContain('authen-tication,\nand is read-only.\nCosts -\nnone. See the hand-book.');
  });

  it('splits at pages, and counts those without text', async () => {
    const items = await read(
      'download',
      pdf([['Badges are blue.', 'Ask at the desk.'], [], ['Lunch is at one.']]),
    );
    expect(textsOf(items)).toEqual([
      'Handbook › Page 1\n\nBadges are blue.\nAsk at the desk.',
      'Handbook › Page 3\n\nLunch is at one.',
    ]);
    expect(items[0]).toMatchObject({ kind: 'skipped', count: 1 });
    expect(items[1].notes[0].time).toBe(Date.parse('2025-03-01T09:30:00Z'));
  });

  it('keeps out a private block that spans pages', async () => {
    const items = await read('a.pdf', pdf([['Open. <private>'], ['Ann earns 9.</private>'], ['End.']]));
    expect(textsOf(items)).toEqual(['Handbook › Page 1\n\nOpen.', 'Handbook › Page 3\n\nEnd.']);
  });

  const key = `<${'ab'.repeat(32)}>`;
  it.each([
    ['a scanned PDF', pdf([[], []])],
    [
      'an encrypted PDF',
      pdf([['x']], `/ID [<00> <00>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O ${key} /U ${key} >>`),
    ],
    ['a damaged or cut-off PDF', pdf([['x']]).slice(0, 60)],
  ])('names %s', (cause, content) => expect(read('a.pdf', content)).rejects.toThrow(cause));
});

describe('a URL', () => {
  const PROSE = 'Queues smooth out bursts of work, and let a slow consumer catch up later. '.repeat(8).trim();
  const PAGE = `<!doctype html><html><head><title>On queues and cafés</title><script src="/app.js"></script></head><body>
    <nav><a href="/">Home</a></nav><article><p>${PROSE}</p><img src="/a.png"><h2>Retries</h2>
    <p>Set <a href="/more">retry_limit</a> to 3 &amp; wait.</p></article><footer>Cookie policy</footer></body></html>`;
  const PASSAGES = [
    `On queues and cafés\n\n${PROSE}`,
    'On queues and cafés › Retries\n\nSet retry_limit to 3 & wait.',
  ];
  const LIMITS = { seconds: 20, bytes: 2 ** 20, redirects: 2 };

  async function serve(answer) {
    const asked = [];
    const server = createServer((request, response) => {
      asked.push(request.url);
      answer(response, request.url);
    }).listen(0, '127.0.0.1');
    await once(server, 'listening');
    onTestFinished(() => void server.close().closeAllConnections());
    return { asked, url: new URL(`http://127.0.0.1:${server.address().port}/post`) };
  }

  it('gives the main article, and fetches nothing else', async () => {
    const { asked, url } = await serve((response, path) =>
      path === '/post'
        ? response.writeHead(301, { location: '/moved' }).end()
        : response.writeHead(200, { 'content-type': 'text/html; charset=iso-8859-1' }).end(PAGE, 'latin1'),
    );
    const items = await itemsOf(await download(new URL('#top', url)));
    expect(textsOf(items)).toEqual(PASSAGES);
    expect(items[0].id).toBe(url.href);
    expect(asked).toEqual(['/post', '/moved']);
  });

  it('gives the same for the page saved to a file, with or without its optional tags', async () => {
    for (const content of [PAGE.replace(/<\/?(?:html|head|body)>/g, ''), ...resaved(PAGE)])
      expect(textsOf(await read('page.htm', content))).toEqual(PASSAGES);
    await expect(read('app.html', '<html><body><div id="app"></div></body></html>')).rejects.toThrow(
      'no article',
    );
  });

  it('reads a PDF by its content', async () => {
    const { url } = await serve((response) => response.end(pdf([['Hello.']])));
    expect(textsOf(await itemsOf(await download(url)))).toEqual(['Handbook › Page 1\n\nHello.']);
  });

  it('is stored, replaced when it changes, and named when it is gone', async () => {
    const pages = [PAGE, PAGE, PAGE.replace('to 3', 'to 5')];
    const { url } = await serve((response) =>
      pages.length > 0 ? response.end(pages.shift()) : response.writeHead(410).end(),
    );
    expect(await harvested(url.href)).toMatchObject({ texts: PASSAGES, projects: [box.path('shop')] });
    expect(await harvested(url.href)).toMatchObject({ added: 0, duplicates: 2 });
    expect((await harvested(url.href)).texts).toEqual([PASSAGES[0], PASSAGES[1].replace('3', '5')]);
    expect((await harvested(url.href)).failures).toEqual([expect.stringContaining('answered 410')]);
  });

  const large = Buffer.alloc(LIMITS.bytes + 1, 'a');
  it.each([
    ['answered 404', (response) => response.writeHead(404).end('Not here')],
    ['more than 2 times', (response) => response.writeHead(302, { location: '/again' }).end()],
    [
      'only http and https',
      (response) => response.writeHead(302, { location: pathToFileURL(box.home).href }).end(),
    ],
    ['limit of 1 MB', (response) => response.writeHead(200, { 'content-length': large.length }).write('a')],
    [
      'limit of 1 MB',
      (response) => response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync(large)),
    ],
  ])('refuses with "%s"', async (cause, answer) => {
    const { url, asked } = await serve(answer);
    await expect(download(url, LIMITS)).rejects.toThrow(cause);
    expect(asked.length).toBeLessThanOrEqual(3);
  });

  it('gives up on a body that never ends, and repeats no password', async () => {
    const { url } = await serve((response) => response.write('a'));
    await expect(download(url, { ...LIMITS, seconds: 0.1 })).rejects.toThrow('more than 0.1 seconds');
    url.password = 'hunter2';
    await expect(download(url)).rejects.toThrow(/^(?!.*hunter2).*password/);
  });
});

it('tells a path, an address and text apart', () => {
  const given = (content) => documentSourceOf(content, box.home);
  expect(given('docs/missing.md')).toEqual({ path: box.path('docs/missing.md') });
  expect(given(' http://127.0.0.1/a ')).toEqual({ url: 'http://127.0.0.1/a' });
  for (const text of ['See docs/a.md', '// a comment', `Long. ${'a'.repeat(5000)}`])
    expect(given(text)).toMatchObject({ text });
  expect(given('One.').name).not.toBe(given('Two.').name);
});
