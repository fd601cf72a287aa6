import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { contents, harvest } from '#testing/harvest';
import { jsonLines } from '#testing/host-session';
import { box } from '#testing/isolate';
import { geminiLastTurn } from '../src/history';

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

it('counts only the calls that succeeded', () => {
  const toolCalls = ['success', 'cancelled', 'error', 'scheduled'].flatMap((status) => [
    { name: 'write_file', args: { file_path: `${status}.js` }, status },
    { name: 'run_shell_command', args: { command: status }, status },
  ]);
  write(
    jsonLines([
      { sessionId: 's', projectHash: 'h' },
      { id: '1', type: 'user', content: 'Go.' },
      { id: '2', type: 'gemini', content: '', toolCalls },
      { id: '3', type: 'gemini', content: 'Partly done.' },
    ]),
  );
  harvest();
  expect(box.frames()[1]).toMatchObject({ files: ['success.js'], commands: ['success'] });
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

describe('a checkpoint', () => {
  const user = (id, text) => ({ id, type: 'user', content: [{ text }] });
  const model = (id, content) => ({ id, type: 'gemini', content });
  const inParts = (id, text) => model(id, [{ text: 'Hmm.', thought: true }, { text }]);
  const checkpoint = (...messages) => ({ $set: { messages } });
  const beat = { $set: { lastUpdated: '2026-01-01T00:00:00Z' } };
  const chat = (...records) => jsonLines([{ sessionId: 's', projectHash: 'h' }, ...records]);
  const first = [user('1', 'Cents?'), model('2', 'Yes.')];
  const second = [user('3', 'Tabs?'), model('4', 'No.')];
  const compressed = (n) => [
    user(`s${n}`, '<state_snapshot>Cents.</state_snapshot>'),
    inParts(`t${n}`, 'Got it.'),
    user(`u${n}`, 'Tabs?'),
    inParts(`v${n}`, 'No.'),
  ];

  it.each([
    ['holds every message', [checkpoint(...first, ...second)]],
    ['holds them in parts', [checkpoint(first[0], inParts('2', 'Yes.')), ...second]],
    ['is written twice', [checkpoint(...first), checkpoint(...first, ...second)]],
    ['repeats lines', [...first, checkpoint(first[0], inParts('2', 'Masked.')), ...second]],
    ['alone has an answer', [first[0], checkpoint(...first), ...second]],
    ['drops turns', [...first, checkpoint(), ...second]],
    [
      'holds copies',
      [
        ...first,
        ...second,
        checkpoint(...compressed(1)),
        checkpoint(...compressed(1)),
        checkpoint(...compressed(2)),
      ],
    ],
    [
      'follows copies',
      [...first, ...second, ...compressed(1).flatMap((copy) => [copy, beat]), checkpoint(...compressed(1))],
    ],
    [
      'is rewound',
      [checkpoint(...first, user('5', 'Oops.'), model('6', 'Oh.')), { $rewindTo: '5' }, ...second],
    ],
  ])('that %s gives each turn once', (_, records) => {
    write(chat(...records, user('7', 'Done?'), model('8', 'Done.')));
    harvest();
    expect(contents()).toEqual(['Cents?', 'Yes.', 'Tabs?', 'No.', 'Done?', 'Done.']);
  });

  it('keeps words that were said twice', () => {
    write(chat(...first, checkpoint(...first, user('3', 'Cents?'), model('4', 'Still.'))));
    harvest();
    expect(contents()).toEqual(['Cents?', 'Yes.', 'Cents?', 'Still.']);
  });

  it('does not pass an old turn to the hook as the last', () => {
    const third = [user('5', 'Done?'), model('6', 'Done.')];
    const path = box.write(
      'a.jsonl',
      chat(...first, ...second, third[0], checkpoint(...first, ...second, third[0]), third[1]),
    );
    expect(geminiLastTurn(path, box.home).text).toBe('Done.');
  });
});
