import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { backUpStore } from '@hive-mind/core';
import { cursorEvent } from '@hive-mind/cursor-hooks/payloads';
import { PrivateWords } from '@hive-mind/shim-core/internal';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { contents, harvest } from '#testing/harvest';
import { jsonLines } from '#testing/host-session';
import { box } from '#testing/isolate';
import { openAsUser } from '#testing/memory';
import { connect } from '../packages/mcp-server/tests/kit';
import { session, shop } from '../packages/mesh/tests/kit';
import { upgradeStores } from '../packages/setup/src/upgrade/stores';

const cli = (...args) => box.cli(args, { cwd: shop() });

describe('private tags', () => {
  it.each([
    '<private>Ask about my lupus</private>.',
    '"<private>lupus</private>" ?!',
    '<private>lupus</private>。',
  ])('make %s wholly private, so that its reply does not reach even the spool', async (prompt) => {
    const host = session();
    await host.prompt(prompt);
    await host.reply({ text: 'It is an autoimmune disease.' });
    expect([box.filesHolding('autoimmune'), contents()]).toEqual([[], []]);
  });

  it.each([
    ['I am not well', 'You said: I am not well. I am sorry.', 'You said: [private]. I am sorry.'],
    ['p@ss.w0', 'Use p@ss.w0 to log in.', 'Use [private] to log in.'],
    ['我的病是狼疮', '关于我的病是狼疮这件事', '关于[private]这件事'],
    ['hunter2', 'mysql -uhunter2', 'mysql -[private]'],
    ['the invoice for Zoë', 'The invoice went to Zoë.', 'The invoice went to [private].'],
  ])('mask %s when it is repeated', (secret, said, stored) => {
    const words = new PrivateWords();
    words.learn(`Send the invoice. <private>${secret}</private>`);
    expect(words.mask(said)).toBe(stored);
  });

  it('hold for what the agent then saves through a tool', async () => {
    await session().prompt('Log in. <private>The code is zulu-44718305</private>');
    await (await connect()).call('save_memory', { content: 'Logging in takes zulu-44718305.' });
    expect(contents()).toContain('Logging in takes [private].');
    expect(box.filesHolding('44718305')).toEqual([]);
  });

  it('hold for every argument that a tool keeps', async () => {
    await session().prompt('Log in. <private>The code is zulu-44718305</private>');
    const { call } = await connect();
    await call('set_identity', { capabilities: 'Knows zulu-44718305.' });
    await call('save_entity', {
      type: 'service',
      name: 'Gate zulu',
      properties: { codes: [44718305], floor: 3 },
    });
    await call('mesh', { action: 'handoff_create', peer: 'ann', text: 'Logged in.', files: ['zulu.md'] });
    expect(contents()).toEqual([
      'Log in.',
      expect.stringMatching(/^Gate \[private].*floor: 3/s),
      expect.stringContaining('[private].md'),
      'capabilities: Knows [private].',
    ]);
    expect(box.filesHolding('zulu')).toEqual([]);
  });

  it('hold for a chat that the agent imports as text, and leave its JSON whole', async () => {
    await session().prompt('Hello. <private>lupus, in my role</private>');
    const data = jsonLines([{ role: 'user', text: 'It is\nlupus.', title: 'On lupus', session: 'lupus' }]);
    await (await connect()).call('harvest_import', { data });
    expect(contents()).toContain('It is\n[private].');
    expect(box.filesHolding('lupus')).toEqual([]);
  });

  it("hold for a document's text and tags, and leave its path alone", async () => {
    box.repo('shop');
    box.write('shop/notes.md', 'The kiln is fired on Mondays.');
    await session().prompt('Hi <private>my notes say lupus</private>');
    const { call } = await connect();
    expect(await call('ingest_source', { content: 'notes.md', tags: ['lupus'] })).toMatchObject({
      frames_created: 1,
    });
    await call('ingest_source', { content: 'It is lupus.' });
    expect(contents()).toContain('It is [private].');
    expect(box.filesHolding('lupus')).toEqual([]);
  });

  it.each([
    ['claude-code', 'CLAUDE_CODE_SESSION_ID'],
    ['codex', 'CODEX_THREAD_ID'],
  ])('hold for the commands that %s runs in that session, and not for the user', async (name, variable) => {
    const host = session(name);
    await host.start();
    await host.prompt('Hello. <private>lupus</private>');
    const asAgent = (...args) => box.cli([...args, '--json'], { cwd: shop(), env: { [variable]: host.id } });
    const [id] = asAgent('remember', 'It', 'is', 'lupus.').json.ids;
    const rule = asAgent('rules', 'add', 'Never mention lupus.').json.id;
    for (const args of [
      ['rules', 'edit', rule, 'Always ask about lupus.'],
      ['correct', id, 'It was lupus.'],
      ['mesh', 'broadcast', 'It is lupus.'],
      ['mesh', 'task', 'create', 'Treat lupus', '--details', 'Lupus first', '--peer', 'ann'],
      ['mesh', 'task', 'update', '1', '--note', 'Still lupus'],
      ['mesh', 'lock', 'acquire', 'port:3000', '--reason', 'For lupus'],
      ['mesh', 'handoff', 'create', '--done', 'Read on lupus', '--left', 'Cure lupus', '--files', 'lupus.md'],
    ])
      expect(asAgent(...args)).toMatchObject({ code: 0 });
    expect(box.filesHolding('lupus')).toEqual([]);
    cli('remember', 'I have lupus.');
    expect(contents()).toEqual(expect.arrayContaining(['It is [private].', 'I have lupus.']));
  });

  it('leave no stray punctuation to be stored, or to replace a note', async () => {
    const text = '<private>all of it</private>.';
    const [id] = cli('remember', 'Deploy on Tuesdays.', '--json').json.ids;
    expect(cli('correct', id, text).code).toBe(1);
    expect(await (await connect()).call('save_memory', { content: text })).toHaveProperty('error');
    expect(contents()).toEqual(['Deploy on Tuesdays.']);
  });

  it('are named when they cut a save short', async () => {
    const text = 'Wrap secrets in <private> tags before you paste them.';
    expect(cli('remember', text).stdout).toContain('All that follows <private> was left out');
    expect((await (await connect()).call('save_memory', { content: text })).left_out).toContain(
      'never closed',
    );
    expect(cli('remember', '<private>all of it</private>.')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('Nothing was saved'),
    });
  });
});

describe('a pause', () => {
  it.each([
    ['ran', true],
    ['did not run', false],
  ])('keeps out the reply to a mid-turn prompt whose hook %s', async (_, ran) => {
    const host = session();
    await host.prompt('Tidy the cart.');
    cli('pause');
    if (ran) await host.handle({ type: 'prompt', text: 'And the walrus.' });
    cli('resume');
    await host.reply({ text: 'Tidied the cart and the walrus.' });
    await host.prompt('Now the tests.');
    await host.reply({ text: 'They pass.' });
    expect(contents()).toEqual(['Tidy the cart.', 'Now the tests.', 'They pass.']);
  });

  it('is known when it was set by hand, and for a chat export too', () => {
    const said = (minutes, text) => ({
      role: 'user',
      text,
      session: text,
      time: new Date(Date.now() - minutes * 60_000).toISOString(),
    });
    box.settings({ paused: true });
    utimesSync(join(box.dataDir, 'config.json'), new Date(), new Date(Date.now() - 30 * 60_000));
    cli('resume');
    harvest(box.write('chat.jsonl', jsonLines([said(40, 'Before.'), said(20, 'During.')])));
    expect(contents()).toEqual(['Before.']);
  });
});

describe('an exclusion', () => {
  const captures = async (folder) => {
    await session('codex', box.folder(folder)).prompt('About the walrus.');
    return box.filesHolding('walrus').length > 0;
  };

  it.each([
    ['$HOME/c', 'c'],
    ['$' + '{HOME}/c', 'c/src'],
    ['~/c ', 'c'],
    ['~/My\\ Client', 'My Client'],
    ['~/Müller'.normalize('NFC'), 'Müller'.normalize('NFD')],
    ['~/Müller'.normalize('NFD'), 'Müller'.normalize('NFC')],
  ])('written as %j holds', async (written, folder) => {
    expect(cli('config', 'add', 'exclude', written).code).toBe(0);
    expect([await captures(folder), await captures('other')]).toEqual([false, true]);
  });

  it.each([
    '$WORK/c',
    '/home/$USER/c',
    '%APPDATA%\\c',
    '"~/c"',
    '~zoe/c',
    '$work/c',
    '$env:HOME\\c',
    '$(pwd)/c',
    '~/{b,c}',
  ])('written as %j is refused', async (written) => {
    expect(cli('config', 'add', 'exclude', written).code).toBe(2);
    box.settings({ exclude: [written] });
    expect(await captures('c')).toBe(false);
  });

  it.each([
    ['empty', ''],
    ['blank', ' \n'],
    ['zeroed', '\0\0\0'],
  ])('may have been in a file that is %s, so nothing is captured', async (_, text) => {
    box.write('.hive-mind/config.json', text);
    expect([await captures('c'), cli('status', '--json').json.problems.length]).toEqual([false, 1]);
  });

  it.each([
    ['MÃ¼ller', true],
    ['M├╝ller', true],
    ['M??ller', false],
  ])('holds when Cursor is handed %s', async (garbled, isNamed) => {
    box.settings({ exclude: ['~/Müller'] });
    vi.stubEnv('CURSOR_PROJECT_DIR', box.folder(isNamed ? 'Müller' : 'shop'));
    onTestFinished(() => vi.unstubAllEnvs());
    box.folder('Müller');
    const workspace_roots = [...(isNamed ? [] : [shop()]), box.path(garbled)];
    await session('cursor').handle(
      cursorEvent({
        hook_event_name: 'beforeSubmitPrompt',
        conversation_id: 'c',
        workspace_roots,
        prompt: 'About the walrus.',
      }),
    );
    expect(box.filesHolding('walrus')).toEqual([]);
  });
});

it('upgrade takes out of every copy what an earlier redaction missed, and harvest still knows the turn', () => {
  const said = 'Log in with token=ghp_abcdefghij0123456789abcdef please';
  const chat = box.write('chat.jsonl', jsonLines([{ role: 'user', text: said }]));
  cli('init');
  const memory = openAsUser(box.dataDir);
  harvest(chat);
  const store = memory.writable(memory.globalPath);
  store.run('UPDATE frames SET content = ?1, summary = ?1', said);
  store.exec('DELETE FROM occurrences');
  backUpStore(box.dataDir, store);
  memory.close();
  expect(upgradeStores(box.dataDir, false)).toMatchObject([{ level: 'ok' }]);
  expect([box.filesHolding('ghp_abc'), harvest(chat).added]).toEqual([[], 0]);
});
