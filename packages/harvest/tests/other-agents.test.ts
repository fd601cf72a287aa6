import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, it } from 'vitest';
import { jsonLines } from '#testing/host-session';
import { box } from '#testing/isolate';
import { fileInput } from '../src/input';
import { harvested } from './exports-kit';
import { itemsOf, read, resaved, textsOf } from './reader-kit';

/** The one conversation, which every way of saving the file must give alike. */
async function conversationIn(name, text) {
  const items = await read(name, text);
  for (const content of resaved(text)) expect(await read(name, content)).toEqual(items);
  return items.find(({ kind }) => kind === 'conversation');
}

describe('Continue', () => {
  const call = (name, args) => ({ function: { name, arguments: JSON.stringify(args) } });
  const session = (workspaceDirectory) => ({
    sessionId: 's1',
    title: 'Cache',
    workspaceDirectory,
    history: [
      { role: 'system', content: 'Hidden.' },
      { role: 'user', content: [{ type: 'text', text: 'Add a cache.' }, { type: 'imageUrl' }] },
      { role: 'thinking', content: 'Hmm.' },
      {
        role: 'assistant',
        content: 'Looking.',
        toolCalls: [
          call('read_file', { filepath: 'b.ts' }),
          call('edit_existing_file', { filepath: 'a.ts' }),
          call('run_terminal_command', { command: 'npm test' }),
        ],
      },
      { role: 'tool', content: 'output' },
      { role: 'assistant', content: 'Added an LRU.' },
    ].map((message) => ({ message, contextItems: [{ content: 'A whole file.' }] })),
  });

  it.each([
    [(folder) => pathToFileURL(folder).href, '1740821400000'],
    [(folder) => folder, '2025-03-01T09:30:00Z'],
  ])('reads a session, dated by the index', async (spell, dateCreated) => {
    box.write('sessions/sessions.json', JSON.stringify([{ sessionId: 's1', dateCreated }]));
    const cwd = box.folder('my shop');
    expect(
      await conversationIn('sessions/s1.json', JSON.stringify(session(spell(cwd)), null, 2)),
    ).toMatchObject({
      id: 's1',
      title: 'Cache',
      cwd,
      messages: [
        { role: 'user', text: 'Add a cache.', time: Date.parse('2025-03-01T09:30:00Z') },
        { role: 'assistant', text: 'Added an LRU.', files: ['a.ts'], commands: ['npm test'] },
      ],
    });
  });

  it('is found with no argument, and adds only the turns that a session has gained', async () => {
    const saved = session(box.folder('blog'));
    const save = () => box.write('.continue/sessions/s1.json', JSON.stringify(saved));
    save();
    expect(await harvested([])).toMatchObject({ added: 2, projects: [box.path('blog')] });
    saved.history.push(...saved.history);
    save();
    expect(await harvested([])).toMatchObject({ added: 2, duplicates: 2 });
  });

  it('keeps the answer to a picture beside the one before, and none to a private prompt', async () => {
    const said = ['Why?', 'Because.', [{ type: 'imageUrl' }], 'A cat.', '<private>Mine</private>', 'Yours.'];
    const history = said.map((content, index) => ({
      message: { role: index % 2 ? 'assistant' : 'user', content },
    }));
    const path = box.write('s1.json', JSON.stringify({ ...session(''), history }));
    expect((await harvested(path)).texts).toEqual(['Why?', 'Because.', 'A cat.']);
  });

  it('names a session that is cut off', () =>
    expect(read('s1.json', JSON.stringify(session('')).slice(0, -9))).rejects.toThrow('cut off'));
});

describe('Windsurf', () => {
  const step = (type, fields) => ({ status: 'done', type, [type]: fields });
  const working = (path) => [
    step('user_input', { rules_applied: { always_on: ['a.md'] }, user_response: 'Add a login.' }),
    step('planner_response', { response: 'On it.' }),
    step('code_action', { path, new_content: 'code' }),
  ];

  it('files a transcript under the repository that it edited', async () => {
    const cwd = box.folder('shop');
    box.git(cwd, 'init');
    const file = join(cwd, 'src/login.ts');
    const steps = [...working(file), step('planner_response', { response: 'Login works.' })];
    expect(await conversationIn('t1.jsonl', jsonLines(steps))).toMatchObject({
      id: 't1',
      cwd,
      messages: [{ text: 'Add a login.' }, { text: 'Login works.', files: [file] }],
    });
  });

  it('waits for the answer of a turn that may be running', async () => {
    expect(textsOf(await read('t1.jsonl', jsonLines(working('a.ts'))))).toEqual(['Add a login.']);
    utimesSync(box.path('t1.jsonl'), 1e9, 1e9);
    expect(textsOf(await itemsOf(fileInput(box.path('t1.jsonl'))))).toEqual(['Add a login.', 'On it.']);
  });
});

it.each([JSON.stringify, String])("reads Antigravity's log without its metadata", async (quote) => {
  const cwd = box.folder('shop');
  const log = jsonLines([
    {
      source: 'USER_EXPLICIT',
      type: 'USER_INPUT',
      created_at: '2026-07-17T09:00:00Z',
      content:
        '<USER_REQUEST>\nCheck the build.\n</USER_REQUEST>\n<ADDITIONAL_METADATA>\nOpen: a.ts\n<truncated 9 bytes>',
    },
    { source: 'SYSTEM', type: 'CONVERSATION_HISTORY', content: 'Hidden.' },
    {
      source: 'MODEL',
      type: 'PLANNER_RESPONSE',
      tool_calls: [{ name: 'run_command', args: { CommandLine: quote('make'), Cwd: quote(cwd) } }],
    },
    { source: 'MODEL', type: 'PLANNER_RESPONSE', content: 'It passes.', thinking: 'Hmm.' },
    { source: 'MODEL', type: 'RUN_COMMAND', content: 'output' },
  ]);
  expect(await conversationIn('brain/c1/.system_generated/logs/transcript.jsonl', log)).toMatchObject({
    id: 'c1',
    cwd,
    messages: [
      { text: 'Check the build.', time: Date.parse('2026-07-17T09:00:00Z') },
      { text: 'It passes.', commands: ['make'] },
    ],
  });
});

it.each(['antigravity', 'antigravity-cli', 'antigravity-ide'])(
  "finds Windsurf's logs, and those in %s, with no argument",
  async (folder) => {
    const step = { type: 'user_input', user_input: { user_response: 'From Windsurf.' } };
    box.write('.windsurf/transcripts/t1.jsonl', jsonLines([step]));
    const logs = `.gemini/${folder}/brain/c1/.system_generated/logs`;
    box.write(`${logs}/transcript.jsonl`, jsonLines([{ source: 'USER_EXPLICIT', content: 'From Anti…' }]));
    box.write(
      `${logs}/transcript_full.jsonl`,
      jsonLines([{ source: 'USER_EXPLICIT', content: 'From Antigravity.' }]),
    );
    expect((await harvested([])).texts.sort()).toEqual(['From Antigravity.', 'From Windsurf.']);
  },
);

describe('a call that was refused or failed is not counted', () => {
  const replyIn = async (name, text) => (await conversationIn(name, text)).messages[1];

  it('in Continue', async () => {
    const states = ['done', 'canceled', 'errored', 'generated'].map((status) => ({
      toolCallId: status,
      status,
    }));
    const calls = (name, field) =>
      states.map(({ status }) => ({
        id: status,
        function: { name, arguments: JSON.stringify({ [field]: status }) },
      }));
    const history = [
      { message: { role: 'user', content: 'Go.' } },
      {
        message: { role: 'assistant', toolCalls: calls('create_new_file', 'filepath') },
        toolCallStates: states,
      },
      {
        message: { role: 'assistant', toolCalls: calls('run_terminal_command', 'command').slice(0, 2) },
        toolCallState: states[1],
      },
      { message: { role: 'assistant', content: 'Partly done.' } },
    ];
    expect(await replyIn('s.json', JSON.stringify({ workspaceDirectory: '', history }))).toMatchObject({
      files: ['done'],
      commands: ['done'],
    });
  });

  it('in Windsurf', async () => {
    const steps = [
      { type: 'user_input', user_input: { user_response: 'Go.' } },
      ...['done', 'canceled', 'error'].flatMap((status) => [
        { status, type: 'code_action', code_action: { path: status } },
        { status, type: 'run_command', run_command: { command_line: status } },
      ]),
      { type: 'planner_response', planner_response: { response: 'Partly done.' } },
    ];
    expect(await replyIn('t.jsonl', jsonLines(steps))).toMatchObject({ files: ['done'], commands: ['done'] });
  });

  it('in Antigravity', async () => {
    const step = (type, fields) => ({ source: 'MODEL', type, status: 'DONE', ...fields });
    const write = (TargetFile) => ({ name: 'write_to_file', args: { TargetFile } });
    const run = (CommandLine) => ({ name: 'run_command', args: { CommandLine } });
    const log = [
      { source: 'USER_EXPLICIT', type: 'USER_INPUT', content: 'Go.' },
      step('PLANNER_RESPONSE', { tool_calls: ['invalid.js', 'cart.js', 'failed.js'].map(write) }),
      step('ERROR_MESSAGE'),
      step('CHECKPOINT', { source: 'SYSTEM' }),
      step('CODE_ACTION'),
      step('CODE_ACTION', { status: 'ERROR' }),
      step('PLANNER_RESPONSE', { tool_calls: ['rm -r src', 'npm test'].map(run) }),
      step('GENERIC', { content: 'Created At: now\nEncountered error in step execution: denied' }),
      step('RUN_COMMAND', { status: 'ERROR', content: 'The command exited with code 1.' }),
      step('PLANNER_RESPONSE', { content: 'Partly done.' }),
    ];
    expect(await replyIn('transcript.jsonl', jsonLines(log))).toMatchObject({
      files: ['cart.js'],
      commands: ['npm test'],
    });
  });
});

describe('JSON Lines of role, text and time', () => {
  it('groups lines by session, and reads each spelling of a time', async () => {
    const times = ['2025-03-01T10:30:00+01:00', '2025-03-01 09:30', 1740821400, '1740821400000'];
    const lines = times.map((time) => ({ role: 'User', text: 'Hi', time, session: 7, title: 'Hello' }));
    const other = { role: 'assistant', text: 'Elsewhere', session: 'b' };
    const { id, title, messages } = await conversationIn('a.txt', jsonLines(lines.toSpliced(1, 0, other)));
    expect([id, title]).toEqual(['7', 'Hello']);
    expect(messages).toEqual(Array(4).fill({ role: 'user', text: 'Hi', time: 1740821400000 }));
  });

  it('names each bad line, and reads the rest', async () => {
    const lines = [
      { role: 'user', text: 'When?', time: '01/02/2026' },
      { role: 'narrator', text: 'Once' },
      { role: 'system', text: 'Hidden' },
      { role: 'user', text: 'Kept' },
    ];
    const items = await read('a.jsonl', `${jsonLines(lines).trim()}\n{"role":`);
    expect(textsOf(items)).toEqual(['Kept']);
    expect(items.flatMap(({ message }) => message ?? []).join('\n')).toMatch(
      /:1: "time".*\n.*:2: "role".*\n.*:5 is not/,
    );
  });
});
