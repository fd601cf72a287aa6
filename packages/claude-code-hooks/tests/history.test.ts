import { readFileSync, utimesSync } from 'node:fs';
import { endOfTurn } from '@hive-mind/harvest';
import { expect, it } from 'vitest';
import { contents, harvest } from '#testing/harvest';
import { jsonLines } from '#testing/host-session';
import { box } from '#testing/isolate';
import { latestTurns } from '../src/turns';

const claudeTurnActivity = (path, id) => endOfTurn(latestTurns(path), id);

const fixture = (name) => readFileSync(new URL(`fixtures/${name}.jsonl`, import.meta.url), 'utf8');

const SAMPLE = fixture('claude-code');
const SAID = [
  'Store cart totals as integer cents.',
  expect.stringMatching(/^Failed: ls no-such-file\nls: cannot access/),
  'Totals now use integer cents.',
  'Have someone review it.',
  'The review found nothing.',
  'The review found nothing.',
  'The user chose integer cents for cart totals.',
  'What did we decide?',
  'Integer cents.',
];

const write = (text, name = 'a.jsonl') => box.write(`.claude/projects/-home-dev-shop/${name}`, text);
const user = (content, fields = {}) => ({
  type: 'user',
  sessionId: 's',
  cwd: '/shop',
  uuid: String(content),
  message: { content },
  ...fields,
});
const assistant = (block, message = {}) => ({ type: 'assistant', message: { content: [block], ...message } });
const says = (text, message = {}) => assistant({ type: 'text', text }, message);

it.each([
  { type: 'summary', summary: 'Cart totals', leafUuid: 'a' },
  { type: 'file-history-snapshot', messageId: 'a', snapshot: {} },
])('knows a named transcript that opens with many $type lines', (line) => {
  harvest(box.write('Downloads/a.jsonl', jsonLines(Array(25).fill(line)) + SAMPLE));
  expect(contents()).toEqual(SAID);
});

it('reads what was said in a real transcript, with its dates, and nothing that a machine added', () => {
  write(SAMPLE);
  write(SAMPLE.replaceAll('"promptId":"', '"promptId":"sub-'), 'session/subagents/agent-1.jsonl');
  expect(harvest()).toMatchObject({ added: 9, duplicates: 0, skipped: 0, errors: 0, problems: [] });
  expect(contents()).toEqual(SAID);
  expect(box.frames()[2]).toMatchObject({
    created_at: '2026-12-25T17:24:01.843Z',
    branch: 'main',
    commands: ['ls no-such-file'],
    scripted: true,
  });
});

it.each([
  ['a byte-order mark and CRLF', `\ufeff${SAMPLE.replaceAll('\n', '\r\n')}`],
  ['blank lines and no last newline', SAMPLE.replaceAll('\n', '\n\n').trim()],
])('reads the same with %s, under any name', (_, text) => {
  expect(harvest(box.write('saved.txt', text))).toMatchObject({ added: 9, errors: 0 });
  expect(contents()).toEqual(SAID);
});

it('counts a bad line and skips it', () => {
  const path = write(`{"cut off\n${SAMPLE}[1]\n`);
  expect(harvest()).toMatchObject({
    added: 9,
    errors: 2,
    problems: [`${path}:1 is not a JSON object.`, `${path}:42 is not a JSON object.`],
  });
});

it.each([
  ['that name their turns', SAMPLE],
  ['that do not', SAMPLE.replaceAll('turnPromptId', 'unknown')],
])(
  'takes from a fork, which restamps the records that it copies, only its own turns: versions %s',
  (_, parent) => {
    write(parent);
    const copied = parent
      .replaceAll('4c102f8a', 'ffffffff')
      .replace(/"promptId":"[^"]*"/g, '"promptId":"new"');
    const own = [
      user('Forked.', { promptId: 'new', turnPromptId: 'new' }),
      says('Yes.', { stop_reason: 'end_turn' }),
    ];
    const fork = write(copied + jsonLines(own), 'b.jsonl');
    harvest();
    expect(contents()).toEqual([...SAID, 'Forked.', 'Yes.']);
    expect(claudeTurnActivity(fork, 'new')).toMatchObject({ files: [], commands: [] });
  },
);

it('reads old transcripts, custom commands, split answers and interrupted turns', () => {
  const path = write(
    jsonLines([
      user(
        '<command-message>review</command-message>\n<command-name>/review</command-name>\n<command-args>the cart</command-args>',
      ),
      says('One.', { id: 'm' }),
      says('Two\u2028lines.', { id: 'm' }),
      user([
        { type: 'text', text: '<ide_opened_file>a.ts</ide_opened_file>' },
        { type: 'image' },
        { type: 'text', text: 'Stop.' },
      ]),
      says('Starting.'),
      assistant({ type: 'tool_use', name: 'Read' }),
      user('[Request interrupted by user]'),
      user('Fails.'),
      { ...says('API Error: 400'), isApiErrorMessage: true },
      user('Never answered.'),
    ]),
  );
  harvest();
  expect(contents()).toEqual(['/review the cart', 'One.\nTwo\u2028lines.', 'Stop.', 'Fails.']);
  utimesSync(path, 1, 1);
  expect(harvest().added).toBe(1);
});

it.each([
  ['a missing path', () => box.path('missing'), 'does not exist'],
  ['a file of another kind', () => box.write('notes.jsonl', '{"a":1}'), 'holds no history'],
  ['UTF-16', () => box.write('wide.jsonl', Buffer.from(`\ufeff${SAMPLE}`, 'utf16le')), 'UTF-8'],
])('refuses %s', (_, path, message) => {
  expect(box.cli(['harvest', path()])).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
});

it("finds a turn's activity behind megabytes of tool output, and none of the turn before", () => {
  const runs = (command) => assistant({ type: 'tool_use', name: 'Bash', input: { command } });
  const output = user([{ type: 'tool_result', content: 'x'.repeat(2_000_000) }], { promptId: 'now' });
  const path = write(
    jsonLines([
      user('a', { promptId: 'before' }),
      runs('earlier'),
      user('b', { promptId: 'now' }),
      runs('first'),
      output,
      runs('last'),
    ]),
  );
  expect(claudeTurnActivity(path, 'now').commands).toEqual(['first', 'last']);
  expect(claudeTurnActivity(box.home, 'now').commands).toEqual([]);
});
