import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { describe, expect, it } from 'vitest';
import { HostSession, install } from '#testing/host-session';
import { box } from '#testing/isolate';
import { builtCommand } from '#testing/sandbox';
import { claudeCode } from '../../claude-code-hooks/tests/fixture';

const cli = (args, options = {}) => box.cli(args, { cwd: box.folder('shop'), ...options });
const json = (args, options = {}) => cli([...args, '--json'], options).json;
const remember = (text, options = {}) => json(['remember', text], options).ids[0];
const contents = () => box.frames().map((frame) => frame.content);

it('makes no data folder for a command that only reads', () => {
  for (const command of [
    'status',
    'recall',
    'sessions',
    'projects',
    'briefing',
    'injected',
    'export',
    'config',
    'maintenance',
  ]) {
    expect(cli([command]).code, command).toBe(0);
  }
  expect(box.files()).toEqual([]);
  expect([json(['init']).created, json(['init']).created]).toEqual([true, false]);
});

it.each([
  [[]],
  [['nonsense']],
  [['recall', '--limit', '0']],
  [['forget']],
  [['forget', 'id', '--session', 's']],
  [['forget', '--match', '', '--yes']],
  [['forget', '--before', '01/02/2026', '--yes']],
  [['forget', '--before', '2026-02-30', '--yes']],
  [['config', 'set', 'nonsense', '1']],
  [['config', 'set', 'capture', 'perhaps']],
  [['harvest', '--source', 'nonsense']],
  [['mcp', 'call', 'recall_memory', '--args', '{']],
])('exits 2 on %j, with nothing on stdout', (args) =>
  expect(cli(args)).toMatchObject({ code: 2, stdout: '' }),
);

it.each(['show', 'pin', 'forget', 'import'])('%s exits 1 on what is not there', (command) => {
  expect(cli([command, 'nothing'])).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringMatching(/^hive-mind-cli: .*nothing.*\n$/),
  });
});

it('remembers, recalls, shows and pins', () => {
  const id = remember('Totals are integer cents.');
  remember('Cents elsewhere.', { cwd: box.folder('other') });
  const hit = {
    id,
    content: 'Totals are integer cents.',
    summary: 'Totals are integer cents.',
    role: 'note',
    host: 'cli',
    session_id: '',
  };
  expect(json(['recall-context', 'cents'])).toMatchObject({
    query: 'cents',
    hits: [
      {
        ...hit,
        project: box.path('shop'),
        importance: 'important',
        created_at: expect.any(String),
        score: expect.any(Number),
      },
    ],
  });
  expect(
    [['--all-projects'], ['--all-projects', '--limit', '1'], ['--project', 'other']].map(
      (flags) => json(['recall', 'cents', ...flags]).hits.length,
    ),
  ).toEqual([2, 1, 1]);
  cli(['pin', id]);
  expect(cli(['briefing']).stdout).toMatch(/## Pinned\n.*integer cents/);
  cli(['unpin', id]);
  expect(cli(['show', id]).stdout).toMatch(/importance +important\n\nTotals are integer cents\.\n$/);
  expect(JSON.parse(box.read('.hive-mind/logs/cli.log').split('\n')[0])).toMatchObject({
    level: 30,
    command: 'remember',
  });
  expect(box.filesHolding('cents', box.path('.hive-mind/logs'))).toEqual([]);
});

it('changes the importance of a note that is saved again', () => {
  remember('Use tabs.');
  cli(['remember', 'Use tabs.', '--importance', 'critical']);
  expect(box.frames()).toMatchObject([{ importance: 'critical' }]);
});

describe('save-session', () => {
  it('splits a long text and loses none of it', () => {
    const text = Array.from({ length: 5000 }, (_, index) => `Sentence ${index}.`).join(' ');
    expect(json(['save-session'], { input: `<private>${'x '.repeat(20_000)}</private>${text}` }).saved).toBe(
      3,
    );
    expect(contents().join(' ')).toBe(text);
  });

  it('takes a file saved on Windows as the same text', () => {
    const { ids } = json(['save-session', '--file', box.write('a.txt', 'Café\nmenu\n')]);
    for (const encoding of ['utf8', 'utf16le']) {
      const saved = box.write('b.txt', Buffer.from('\ufeffCafé\r\nmenu\r\n', encoding));
      expect(json(['save-session', '--file', saved]).ids).toEqual(ids);
    }
  });

  it.each([
    ['', 'no text'],
    [Buffer.from('Café', 'latin1'), 'not UTF-8'],
    [Buffer.from('Cafe', 'utf16le'), 'Save it as UTF-8'],
    [Buffer.alloc(3 * 2 ** 20, 'a'), 'limit of 2 MB'],
  ])('refuses input %#', (input, message) =>
    expect(cli(['save-session'], { input })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(message),
    }),
  );
});

describe('forget', () => {
  it('forgets none of several ids if one is unknown', () => {
    expect(cli(['forget', remember('Kept.'), 'unknown']).code).toBe(1);
    expect(contents()).toEqual(['Kept.']);
  });

  it('matches literally, previews, and needs --yes', () => {
    const id = remember('Ünder 100% of it.');
    remember('Under 100 of it.');
    expect(json(['forget', '--match', 'ünder 100%', '--dry-run'])).toEqual({
      forgotten: 0,
      would_forget: 1,
      ids: [id],
    });
    expect([cli(['forget', '--match', '%']).code, contents().length]).toEqual([2, 2]);
    expect(json(['forget', '--match', '%', '--yes']).forgotten).toBe(1);
    expect(contents()).toEqual(['Under 100 of it.']);
  });

  it('goes by project and date, and does not guess between two of one name', () => {
    for (const folder of ['a/api', 'b/api']) remember(folder, { cwd: box.folder(folder) });
    expect(cli(['forget', '--project', 'api', '--yes'])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('could be'),
    });
    expect(json(['forget', '--before', '2020-01-01', '--yes']).forgotten).toBe(0);
    json(['forget', '--project', '.', '--before', '2999-01-01', '--yes'], { cwd: box.path('a/api') });
    expect(contents()).toEqual(['b/api']);
  });
});

describe('export and import', () => {
  const elsewhere = () => ({ env: { HIVE_MIND_DATA_DIR: box.path('second') } });

  it('carry every field to another store, once, and tombstones when asked', () => {
    const session = new HostSession(box, claudeCode, {}, box.repo('shop', 'https://example.com/shop'));
    session.unseenTurn('Go.', 'Gone.');
    cli(['harvest']);
    cli(['pin', json(['remember', '--personal', 'Tabs.']).ids[0]]);
    const forgotten = remember('Forget me.');
    const early = box.write('early.jsonl', cli(['export']).stdout);
    cli(['forget', forgotten]);
    cli(['export', '--tombstones', '--out', box.path('all.jsonl')]);

    expect(json(['import', box.path('all.jsonl')], elsewhere())).toMatchObject({ added: 3, errors: 0 });
    expect(json(['import', early], elsewhere())).toMatchObject({ added: 0, duplicates: 3, skipped: 1 });
    expect(cli(['export'], elsewhere()).stdout).toBe(cli(['export']).stdout);
    expect(cli(['export', '--project', 'shop']).stdout.trim().split('\n')).toHaveLength(2);
  });

  it('redacts what is imported, keeps the good lines and names the bad', () => {
    remember('Fine.');
    const [good] = box.frames();
    const lines = [
      { ...good, content: 'API_KEY=aardvark1' },
      { id: 'x' },
      { ...good, created_at: '01/02/2026' },
    ].map((line) => JSON.stringify(line));
    const ran = cli(
      ['import', box.write('in.jsonl', [...lines, 'garbage'].join('\n')), '--json'],
      elsewhere(),
    );
    expect([ran.code, ran.json.added, ran.json.problems.map((problem) => /:(\d)/.exec(problem)[1])]).toEqual([
      1,
      1,
      ['2', '3', '4'],
    ]);
    expect(box.filesHolding('aardvark', box.path('second'))).toEqual([]);
  });
});

it('changes settings, and keeps those that it does not know', () => {
  box.settings({ future: 1 });
  cli(['config', 'set', 'retention_days', '30']);
  cli(['config', 'add', 'exclude', '.', '~/b']);
  cli(['config', 'remove', 'exclude', '~/b']);
  cli(['config', 'set', 'inject', 'false']);
  cli(['config', 'unset', 'inject']);
  expect(JSON.parse(box.read('.hive-mind/config.json'))).toEqual({
    future: 1,
    retention_days: 30,
    exclude: [box.path('shop')],
  });
  expect(cli(['config', 'get', 'retention_days']).stdout).toBe('30\n');
  expect(json(['status']).warnings).toEqual([expect.stringContaining('"future"')]);
});

it('lists sessions and projects, and what the last session was told, prompt by prompt', () => {
  const commands = install(box, claudeCode);
  cli(['config', 'set', 'mesh', 'false']);
  const [first, second] = [0, 1].map(() => new HostSession(box, claudeCode, commands, box.folder('shop')));
  first.turn('We decided on Postgres.', 'Done.');
  const briefing = cli(['briefing']).stdout.trim();
  expect(second.start()).toBe(briefing);
  const id = remember('Refunds are approved by finance.');
  second.prompt('hello');
  const told = second.prompt('Who approves refunds?').split('\n')[2];

  expect(json(['sessions']).sessions).toMatchObject([
    { session_id: second.id, frames: 2, title: 'hello' },
    { session_id: first.id },
  ]);
  expect(json(['projects']).projects).toMatchObject([{ project: box.path('shop'), frames: 5, sessions: 2 }]);
  expect(json(['injected']).steps).toMatchObject([
    { kind: 'briefing', memories: [{ text: 'We decided on Postgres.' }] },
    { prompt: 'hello', memories: [] },
    { prompt: 'Who approves refunds?', memories: [{ id, line: told }] },
  ]);
  cli(['forget', id]);
  expect(cli(['injected']).stdout).toContain(`[${id}] (since forgotten)`);
  expect(json(['forget', '--session', first.id, '--yes']).forgotten).toBe(2);
});

it('answers mcp call in the envelope, with exit 0 on a failure too', () => {
  const saved = cli(['mcp', 'call', 'save_memory', '--args', '{"content":"Cents."}', '--json']);
  expect(saved.json).toEqual({
    ok: true,
    tool: 'save_memory',
    content: [{ type: 'text', text: expect.stringContaining('Cents.') }],
    isError: false,
  });
  const failed = cli(['mcp', 'call', 'save_memory', '--args', '-'], { input: '{}' });
  expect([failed.code, failed.json.isError]).toEqual([0, true]);
});

it('corrects a memory, filters by a path from a subfolder, and explains a search', () => {
  const cwd = box.repo('shop');
  const [id] = box.cli(['remember', 'Deploys happen on Fridays.', '--json'], { cwd }).json.ids;
  const [fix] = box.cli(['correct', id, 'Mondays', 'now.', '--json'], { cwd }).json.ids;
  const { stdout } = box.cli(['recall', 'deploys', 'fridays', '--explain', '--since', '1d'], { cwd });
  expect(stdout).toMatch(
    new RegExp(`^${fix} .* replaces ${id}\n[\\s\\S]*= words [\\s\\S]*would inject ${fix}, ${id}`),
  );
  expect(box.cli(['correct', 'nope', 'x'], { cwd })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('nope'),
  });

  const [note] = box.frames();
  const edit = { ...note, id: 'edit', role: 'assistant', session_id: 's', files: ['src/cart.ts'] };
  box.cli(['import', box.write('edit.jsonl', JSON.stringify(edit))]);
  const hits = box.cli(['recall', '--file', './cart.ts', '--json'], { cwd: box.folder('shop/src') }).json
    .hits;
  expect(hits.map((hit) => hit.id)).toEqual(['edit']);
});

it('finds a project by its URL, in every command that takes one', () => {
  const app = box.repo('app', 'git@github.com:acme/app.git');
  remember('The ferry leaves at noon.', { cwd: app });
  const url = 'https://github.com/acme/app.git';
  expect(json(['recall', 'ferry', '--project', url]).hits).toHaveLength(1);
  expect(cli(['project', 'link', url]).code).toBe(0);
  expect(json(['forget', '--project', url, '--yes'])).toMatchObject({ forgotten: 1 });
});

it('keeps every one of eight changes to the settings that are made at once', async () => {
  const folders = Array.from({ length: 8 }, (_, index) => box.path(`client-${index}`));
  const add = (folder) =>
    spawn(process.execPath, [builtCommand('hive-mind-cli'), 'config', 'add', 'exclude', folder], {
      env: box.env,
    });
  await Promise.all(folders.map((folder) => once(add(folder), 'exit')));
  expect(JSON.parse(box.read('.hive-mind/config.json')).exclude.sort()).toEqual(folders);
});

it('refuses settings that are not UTF-8, since a misread folder would not be excluded', () => {
  box.write('.hive-mind/config.json', Buffer.from('{"exclude": ["~/Café"]}', 'latin1'));
  expect(cli(['remember', 'Tea at four.'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('not UTF-8'),
  });
});
