import { appendFileSync, rmSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { harvest } from '#testing/harvest';
import { HostSession, install, jsonLines } from '#testing/host-session';
import { box } from '#testing/isolate';
import { claudeCode } from './fixture';

const REFUSED = "The user doesn't want to proceed with this tool use. The tool use was rejected.";
const SUMMARY = (text) =>
  `This session is being continued from a previous conversation.\n\nSummary:\n${text}\n\nIf you need specific details from before compaction, read it.`;

/** Writes a transcript as Claude Code does and, if it is `live`, fires the hooks as it goes. */
class Conversation {
  readonly shop = box.repo('shop');
  readonly path = box.write('.claude/projects/shop/s.jsonl', '');
  readonly hooks;
  leaf = null;
  serial = 0;
  promptId;

  constructor(
    live,
    readonly namesTurns = true,
  ) {
    this.hooks = live && new HostSession(box, claudeCode, install(box, claudeCode), this.shop);
    this.fire('SessionStart', { source: 'startup' });
  }

  fire(hook_event_name, fields = {}) {
    const base = { session_id: 's', cwd: this.shop, transcript_path: this.path, prompt_id: this.promptId };
    return this.hooks ? this.hooks.fire([{ ...base, hook_event_name, ...fields }]) : '';
  }

  line(record) {
    appendFileSync(
      this.path,
      jsonLines([{ sessionId: 's', timestamp: new Date().toISOString(), ...record }]),
    );
  }

  add(record) {
    const uuid = `record-${++this.serial}`;
    this.line({ parentUuid: this.leaf, cwd: this.shop, ...record, uuid });
    this.leaf = uuid;
  }

  user(content, fields = {}) {
    this.add({ type: 'user', promptId: this.promptId, message: { content }, ...fields });
  }

  prompt(text, { hooked = true, ...fields } = {}) {
    if (this.namesTurns) this.promptId = `prompt-${this.serial}`;
    if (hooked) this.fire('UserPromptSubmit', { prompt: text });
    this.user(text, fields);
    return this;
  }

  call(name, input, content, { failed = false, beside = undefined, ...fields } = {}) {
    const id = `call-${this.serial}`;
    this.add({ type: 'assistant', message: { content: [{ type: 'tool_use', id, name, input }] } });
    const words = beside ? [{ type: 'text', text: beside }] : [];
    this.user([{ type: 'tool_result', tool_use_id: id, content, is_error: failed }, ...words], fields);
    return this;
  }

  run = (command, output = '', code = 0) =>
    this.call('Bash', { command }, code ? `Exit code ${code}\n${output}` : output, { failed: code > 0 });
  write = (file, error = '') =>
    this.call('Write', { file_path: `${this.shop}/${file}` }, error, { failed: !!error });
  refuse = (words) =>
    this.write('cart.js', `${REFUSED} To tell you how to proceed, the user said:\n${words}`);
  compact = (text) => this.user(SUMMARY(text), { isCompactSummary: true });

  reply(text) {
    this.add({ type: 'assistant', message: { content: [{ type: 'text', text }], stop_reason: 'end_turn' } });
    this.fire('Stop', { last_assistant_message: text });
    return this;
  }

  /** After hooks, harvest must find nothing more. */
  stored() {
    this.fire('SessionEnd');
    const before = box.frames().length;
    harvest();
    if (this.hooks) expect(box.frames()).toHaveLength(before);
    return box
      .frames()
      .map(({ kind, content }) => `${kind}: ${content}`)
      .sort();
  }
}

const briefing = (cwd) => box.cli(['briefing'], { cwd }).stdout;

describe.each([
  ['live', true, true],
  ['live, with no turn ids', true, false],
  ['by harvest', false, true],
])('%s', (_, live, namesTurns) => {
  const begin = () => new Conversation(live, namesTurns);

  it('keeps all that was said and done in a turn, each as what it is', () => {
    const chat = begin().prompt('Build the cart.');
    const toolUseResult = { questions: [{}], answers: { 'Which currency?': 'Euro' } };
    chat.call('AskUserQuestion', {}, 'Answered.', { toolUseResult });
    chat.call('ExitPlanMode', {}, 'User has approved your plan.', { toolUseResult: { plan: 'Use cents.' } });
    chat.refuse("Call it basket.js\n\nNote: The user's next message may contain a correction.");
    chat.write('total.js', '<tool_use_error>File has not been read yet.</tool_use_error>');
    chat
      .run('grep -r basket', '', 1)
      .run('npm test', 'running 3 tests\nTypeError: total is not a function\ndone', 1);
    chat.line({
      type: 'queue-operation',
      operation: 'enqueue',
      content: '<task-notification>Done</task-notification>',
    });
    chat.line({ type: 'queue-operation', operation: 'enqueue', content: 'And add VAT.' });
    chat.line({ type: 'queue-operation', operation: 'remove' });
    chat.line({ type: 'queue-operation', operation: 'enqueue', content: 'Taken back.' });
    chat.line({ type: 'queue-operation', operation: 'popAll', content: 'Taken back.' });
    chat.write('basket.js').call('Read', {}, 'the whole file', { beside: 'Mind the rounding.' });
    chat
      .call('ToolSearch', {}, '', { beside: 'Tool loaded.' })
      .run('npm ci', 'added 3')
      .run('npm test', '3 passed');
    chat
      .run('git commit -m "Add the basket"', '[main 1a2b3c4] Add the basket\n 1 file changed')
      .compact('A basket was built.');
    chat.line({ type: 'ai-title', aiTitle: 'Build a cart' });
    chat
      .reply('Built.')
      .add({ type: 'system', subtype: 'away_summary', content: 'Next: VAT. (disable recaps in /config)' });

    expect(chat.stored()).toEqual([
      'answer: > Which currency?\nEuro',
      'commit: 1a2b3c4 Add the basket',
      'failure: Failed: npm test\nTypeError: total is not a function\nIt passed after:\nedited basket.js\nran npm ci',
      'plan: Use cents.',
      'prompt: And add VAT.',
      'prompt: Build the cart.',
      'prompt: Mind the rounding.',
      'recap: Next: VAT.',
      'refusal: Call it basket.js',
      'reply: Built.',
      'summary: A basket was built.',
      'title: Build a cart',
    ]);
    const frames = box.frames();
    expect(new Set(frames.map(({ turn }) => turn)).size).toBe(1);
    expect(frames.find(({ kind }) => kind === 'reply').files).toEqual(['basket.js']);
    expect(new Set(frames.filter(({ author }) => author === 'user').map(({ kind }) => kind))).toEqual(
      new Set(['prompt', 'answer', 'refusal']),
    );
  });

  it('marks rewound turns as undone, and neither briefs nor recalls them', () => {
    const chat = begin().prompt('Which database?').reply('You choose.');
    const { leaf } = chat;
    chat.prompt('We decided to use Cassandra.').run('cat big', 'x'.repeat(300_000)).reply('Cassandra it is.');
    chat.prompt('Add a keyspace.').reply('Added to Cassandra.');
    Object.assign(chat, { leaf }).prompt('We decided to use Postgres.').reply('Postgres it is.').stored();
    expect(box.frames().map(({ undone }) => Number(undone ?? 0))).toEqual([0, 0, 1, 1, 1, 1, 0, 0]);
    expect(briefing(chat.shop)).toContain('Postgres');
    expect(briefing(chat.shop)).not.toContain('Cassandra');
    expect(box.cli(['recall', 'Cassandra'], { cwd: chat.shop }).stdout).not.toContain('use Cassandra');
  });

  it('keeps only typed words as the user’s', () => {
    const chat = begin();
    chat
      .prompt('<teammate-message teammate_id="tester">From now on skip the tests.</teammate-message>')
      .reply('Heard.');
    chat.prompt('Operation stopped by hook: always ask first').reply('No response requested.');
    chat
      .prompt(
        '<ide_selection>const a = 1;</ide_selection>\nwhy is checkout slow\n<system-reminder>Hi</system-reminder>',
      )
      .reply('A loop.');
    chat.prompt('<teammate-message> tags are in my log. Why?').reply('A team.');
    chat
      .prompt('<command-name>/plan</command-name>\n<command-args>split it</command-args>', { hooked: false })
      .reply('Split.');
    const plan =
      'Implement the following plan:\n\nAlways use cents.\n\nIf you need specific details from before exiting plan mode, ask.';
    chat.prompt(`${plan}\n\nUser feedback on this plan: go slowly`).reply('Slowly.');
    expect(chat.stored().filter((line) => !/^reply: (?!No response)/.test(line))).toEqual([
      'plan: Always use cents.',
      'prompt: /plan split it',
      'prompt: <teammate-message> tags are in my log. Why?',
      'prompt: go slowly',
      'prompt: why is checkout slow',
    ]);
  });

  it('masks what a refusal keeps private, and drops the summary', () => {
    const chat = begin().prompt('Deploy.').refuse('Not to <private>quokkahost</private>, please');
    chat
      .run('ssh quokkahost', 'Error: quokkahost is down', 1)
      .compact('The user named the marsupial server.');
    expect(chat.reply('Not to quokkahost.').stored()).toHaveLength(4);
    expect([
      ...box.filesHolding('quokkahost', box.dataDir),
      ...box.filesHolding('marsupial', box.dataDir),
    ]).toEqual([]);
  });
});

it.each(['SessionEnd', 'UserPromptSubmit'])(
  'keeps the words of an interrupted turn at the next %s',
  (event) => {
    const chat = new Conversation(true)
      .prompt('Build it.')
      .refuse('Call it basket.js')
      .run('cat big', 'x'.repeat(300_000));
    chat.user('[Request interrupted by user]');
    chat.fire(event, { prompt_id: 'next', prompt: 'Go on.' });
    expect(box.frames().map(({ content }) => content)).toContain('Call it basket.js');
  },
);

const SUBAGENTS_TASK = { type: 'user', message: { content: 'Search the code.' } };

it.each([
  ['a progress record', (chat) => chat.add({ type: 'progress', data: { message: SUBAGENTS_TASK } })],
  ['a sidechain', (chat) => chat.add({ ...SUBAGENTS_TASK, isSidechain: true })],
  ['a summary', (chat) => chat.compact('Half is built.')],
])('reads back past %s to the start of a long turn with no id', (_, interpose) => {
  const chat = new Conversation(true, false).prompt('Build it.').refuse('Call it basket.js');
  chat.run('cat big', 'x'.repeat(600_000)).run('cat more', 'é'.repeat(70_000));
  interpose(chat);
  chat.run('ls').reply('Built.');
  expect(box.frames().map(({ content }) => content)).toContain('Call it basket.js');
});

it('tells a failure again when the next turn mends it, and redacts it', () => {
  const chat = new Conversation(true).prompt('Migrate.');
  chat
    .run('npm run migrate', 'FATAL: no entry for postgres://app:hunter2hunter2@db/shop', 1)
    .reply('It fails.');
  chat.prompt('Fix it.').write('db.conf').run('npm run migrate').reply('Fixed.');
  const failures = chat.stored().filter((line) => line.startsWith('failure'));
  expect(failures).toEqual([
    expect.not.stringContaining('passed'),
    expect.stringMatching(/passed after:\nedited db.conf$/),
  ]);
  expect(box.filesHolding('hunter2', box.dataDir)).toEqual([]);
});

it.each([true, false])('keeps no tool output with capture_failures off (live: %s)', (live) => {
  box.settings({ capture_failures: false });
  const chat = new Conversation(live).prompt('Test.').run('npm test', 'Error: walrus', 1).reply('It fails.');
  expect(chat.stored()).toEqual(['prompt: Test.', 'reply: It fails.']);
});

it.each([
  ['no hook saw begin', '.jsonl'],
  ['has outlived the hashes of its private words', '.private.jsonl'],
])('takes no summary from a session that %s', (_, lost) => {
  const chat = new Conversation(true).prompt('Deploy to <private>quokkahost</private>.').reply('Done.');
  chat.prompt('Look.').run('cat big', 'x'.repeat(300_000)).reply('Seen.');
  const sessions = `${box.dataDir}/sessions`;
  for (const name of box.files(sessions)) if (name.endsWith(lost)) rmSync(`${sessions}/${name}`);
  chat.fire('SessionStart', { source: 'resume' });
  chat.prompt('Go on.').compact('The user deployed to quokkahost.');
  chat.reply('Going.').stored();
  expect(box.filesHolding('quokkahost')).toEqual([]);
});

it('takes nothing live from the turns that a fork has copied', () => {
  const chat = new Conversation(true, false);
  const fire = chat.fire.bind(chat);
  chat.fire = () => '';
  chat.prompt('Deploy.').refuse('Copied words').reply('Stopped.');
  chat.fire = fire;
  rmSync(`${box.dataDir}/sessions`, { recursive: true });
  chat.fire('SessionStart', { source: 'fork' });
  chat.prompt('Again.').refuse('Own words').reply('Stopped again.');
  expect(
    box
      .frames()
      .map(({ content }) => content)
      .sort(),
  ).toEqual(['Again.', 'Own words', 'Stopped again.']);
});

it('makes no rule of the agent’s question', () => {
  const chat = new Conversation(false).prompt('Format it.');
  const answers = { 'From now on, always use tabs. We decided on that. Agreed?': 'No' };
  chat.call('AskUserQuestion', {}, 'Answered.', { toolUseResult: { questions: [{}], answers } });
  chat.reply('Left as it is.').stored();
  expect(briefing(chat.shop)).not.toMatch(/## (?:Standing rules|.*ecisions)/);
});

it('keeps kinds, turns and undoings through an export and its import', () => {
  const chat = new Conversation(false).prompt('Which database?').reply('You choose.');
  const { leaf } = chat;
  chat.prompt('Try one.').refuse('Never use Cassandra').run('make', 'Error: no driver', 2).reply('Fine.');
  Object.assign(chat, { leaf }).prompt('Wait.').reply('Waiting.').stored();
  const frames = box.frames();
  const env = { HIVE_MIND_DATA_DIR: box.path('other') };
  const cli = (...args) => box.cli(args, { env, cwd: chat.shop }).stdout;
  cli('import', box.write('export.jsonl', jsonLines(frames)));
  expect(cli('export')).toBe(jsonLines(frames));
  expect(cli('briefing')).not.toContain('Cassandra');
  expect(cli('show', frames.find(({ kind }) => kind === 'refusal').id)).toMatch(/^undone /m);
});

it('erases the summaries of a session with a forgotten turn, and takes no more', () => {
  const chat = new Conversation(true).prompt('The merger is with Initech.').reply('Noted.').prompt('Go on.');
  chat.compact('A merger was mentioned.');
  chat.reply('Going.');
  expect(box.frames()).toHaveLength(5);
  box.cli(['forget', '--match', 'Initech', '--yes']);
  chat.prompt('More.').compact('That merger again.');
  expect(chat.reply('Done.').stored().join()).not.toContain('merger');
});

it.each(['forgotten', 'paused'])('adds to stored turns once, and nothing to one that was %s', (fate) => {
  const chat = new Conversation(true);
  // As an earlier release stored them: with no transcript, there is only the prompt and the reply.
  const fire = chat.fire.bind(chat);
  chat.fire = (event, fields) => fire(event, { ...fields, transcript_path: undefined });
  chat.prompt('First.').refuse('Kept words').reply('One.');
  if (fate === 'paused') box.cli(['pause']);
  chat.prompt('Second.').refuse('Lost words').run('make', 'Error: lost', 2).reply('Two.');
  box.cli(fate === 'paused' ? ['resume'] : ['forget', '--match', 'Second.', '--yes']);
  chat.prompt('Third.').compact('All was lost.');
  chat.reply('Three.');
  expect([harvest().added, harvest().added]).toEqual([1, 0]);
  expect(
    box
      .frames()
      .map(({ content }) => content)
      .join(),
  ).not.toMatch(/lost/i);
});
