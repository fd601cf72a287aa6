import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { contents, harvest } from '#testing/harvest';
import { jsonLines } from '#testing/host-session';
import { box } from '#testing/isolate';

const fixture = (name) => readFileSync(new URL(`fixtures/${name}.jsonl`, import.meta.url), 'utf8');

const FIRST_TURN = [
  'Store cart totals as integer cents.',
  expect.stringMatching(/^Failed: ls no-such-file\nls: cannot access/),
  'Totals now use integer cents.',
];
const write = (text, path = 'sessions/2026/12/25/rollout-a.jsonl') => box.write(`.codex/${path}`, text);

it.each([
  [
    'codex',
    [...FIRST_TURN, 'Run the tests.', expect.stringContaining('The user chose integer cents'), 'Done.'],
  ],
  ['codex-0.116', FIRST_TURN],
])('reads the real rollout %s', (name, said) => {
  write(fixture(name));
  expect(harvest()).toMatchObject({ added: said.length, errors: 0 });
  expect(contents()).toEqual(said);
  const [prompt, , reply] = box.frames();
  expect(reply).toMatchObject({
    parent: prompt.id,
    commands: ['ls no-such-file'],
    files: [expect.stringMatching(/cart\.js$/)],
    scripted: true,
  });
});

it('reads a rollout with no turn ids, and the oldest kind, with no payloads', () => {
  write(fixture('codex-0.116').replaceAll('turn_id', 'unknown'));
  const message = (role, text) => ({ type: 'message', role, content: [{ text }] });
  const oldest = [
    { id: 'oldest', timestamp: '2025-08-01T00:00:00Z' },
    { record_type: 'state' },
    message('user', `<environment_context><cwd>${box.folder('old')}</cwd></environment_context>`),
    message('user', 'List it.'),
    { type: 'function_call', name: 'shell', arguments: '{"command":["bash","-lc","ls"]}' },
    message('assistant', 'Listed.'),
  ];
  write(jsonLines(oldest), 'sessions/rollout-b.jsonl');
  expect([harvest().added, harvest().added]).toEqual([5, 0]);
  expect(box.frames()[4]).toMatchObject({
    content: 'Listed.',
    commands: ['ls'],
    project: box.path('old'),
    created_at: '2025-08-01T00:00:00.000Z',
  });
});

it('reads the archive, compressed or not, and adds nothing for a rollout that has moved there', () => {
  const text = Buffer.from(fixture('codex-0.116'));
  // A Zstandard frame that holds one block, stored as it is.
  const header = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0x00, 0x58, 0, 0, 0]);
  header.writeUIntLE((text.length << 3) | 1, 6, 3);
  write(Buffer.concat([header, text]), 'archived_sessions/rollout-a.jsonl.zst');
  expect(harvest()).toMatchObject({ added: 3, errors: 0 });
  write(text, 'archived_sessions/rollout-a.jsonl');
  expect(harvest().added).toBe(0);
});

it("leaves out a subagent's rollout, and what an older fork copied", () => {
  write(fixture('codex'));
  write(fixture('codex').replaceAll('01a2ae3b-229b', 'forked'), 'sessions/rollout-fork.jsonl');
  write(
    fixture('codex')
      .replaceAll('01a2ae3b', 'sub')
      .replace('"thread_source":"user"', '"thread_source":"subagent"'),
    'sessions/rollout-sub.jsonl',
  );
  expect(harvest().added).toBe(6);
});
