import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { contents, harvest } from '#testing/harvest';
import { box } from '#testing/isolate';

const fixture = (name) => readFileSync(new URL(`fixtures/${name}.jsonl`, import.meta.url), 'utf8');

function write(text) {
  box.write('.gemini/tmp/shop/.project_root', box.folder('shop'));
  box.write('.gemini/tmp/shop/chats/session-a.jsonl', text);
}

it('reads a real transcript once through resume, compression and rewind', () => {
  write(fixture('gemini-compressed-rewound'));
  expect(harvest().errors).toBe(0);
  expect(contents()).toMatchInlineSnapshot(`
    [
      "Store cart totals as integer cents.",
      "Totals now use integer cents.",
      "Explain @cart.js please",
      "It exports a total.",
      "What did we decide",
      "Integer cents.",
      "Review it.",
      "The review found nothing.",
      "Expanded command body now",
      "Command done.",
      "Slow one.",
      "Big one.",
      "Nearly full.",
      "After compression.",
      "Still here.",
    ]
  `);
  expect(box.frames()[1]).toMatchObject({
    project: box.path('shop'),
    files: ['cart.js'],
    commands: ['echo tests passed', 'ls no-such-file'],
  });
  expect(harvest().added).toBe(0);
});

it("folds a real turn that another hook blocked, without that hook's reason", () => {
  write(fixture('gemini-blocked'));
  harvest();
  expect(contents().slice(4, 6)).toEqual(['Finish up BLOCKME', 'Linted.']);
});

it('reads the older single JSON, in the folder whose hash it gives', () => {
  const projectHash = createHash('sha256').update(box.folder('shop')).digest('hex');
  const messages = [
    { id: '1', type: 'user', content: 'Old.' },
    { id: '2', type: 'gemini', content: 'Older.' },
  ];
  box.write('.gemini/projects.json', JSON.stringify({ projects: { [box.path('shop')]: 'shop' } }));
  box.write(
    `.gemini/tmp/${projectHash}/chats/session-a.json`,
    JSON.stringify({ sessionId: 's', projectHash, messages }, null, 2),
  );
  harvest();
  expect(box.frames()).toMatchObject([{ content: 'Old.', project: box.path('shop') }, { content: 'Older.' }]);
});
