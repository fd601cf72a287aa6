import { spawnSync } from 'node:child_process';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { saveNote } from '@hive-mind/core';
import { PERSONAL, SAVED_BY_USER } from '@hive-mind/shim-core/internal';
import { describe, expect, it } from 'vitest';
import { contents, harvest } from '#testing/harvest';
import { HostSession, install } from '#testing/host-session';
import { box } from '#testing/isolate';
import { openAsUser } from '#testing/memory';
import { builtCommand, which } from '#testing/sandbox';
import { claudeCode } from '../packages/claude-code-hooks/tests/fixture';
import { session, shop, wait } from '../packages/mesh/tests/kit';

const cli = (...args) => box.cli(args, { cwd: shop() });

const status = () => cli('status', '--json').json;
const store = () => join(box.dataDir, 'global.mind');

describe('a store that is lost', () => {
  const flip = (at) => () => {
    const bytes = readFileSync(store());
    bytes[at] ^= 0xff;
    writeFileSync(store(), bytes);
  };

  it.each([
    ['a bad first byte', flip(0)],
    ['a bad page size', flip(16)],
    ['a bad format number', flip(63)],
    ['a bad application id', flip(69)],
    ['an empty file', () => writeFileSync(store(), '')],
    ['no file', () => rmSync(store())],
  ])('to %s keeps what exists nowhere else, and says so', (_, lose) => {
    const host = new HostSession(box, claudeCode, install(box, claudeCode), shop());
    host.turn('About the walrus.', 'The walrus is fine.');
    host.turn('Which port?', 'Port 8080.');
    host.options = { env: { HIVE_MIND_DISABLE: '1' } };
    host.turn('About the narwhal.', 'The narwhal is fine.');
    const [note] = cli('remember', 'Deploy on Tuesdays.', '--json').json.ids;
    cli('correct', note, 'Deploy on Mondays.');
    cli('pin', box.frames().find(({ content }) => content.includes('8080')).id);
    cli('forget', '--match', 'walrus', '--yes');
    const kept = () =>
      box
        .frames()
        .map(({ id, content, parent, pinned }) => [id, content, parent, pinned])
        .sort();
    const before = kept();

    lose();
    expect(status().problems).toEqual([expect.stringContaining('--repair')]);
    expect(cli('maintenance', '--repair')).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('`harvest` brings back'),
    });
    harvest();
    expect([kept(), status().problems]).toEqual([before, []]);
  });

  it.each(['git', 'no git'])(
    'to a clean-up of an isolated project with %s is named by status, and once by the host',
    async (kind) => {
      if (kind === 'git') box.repo('shop');
      cli('project', 'isolate');
      cli('remember', 'Deploy on Tuesdays.');
      rmSync(box.path('shop/.hive-mind'), { recursive: true });
      expect(status().problems).toEqual([expect.stringContaining('workspace.mind')]);
      const host = session();
      const warnings = [];
      for (const type of ['session-start', 'prompt', 'reply', 'prompt', 'reply', 'prompt'])
        warnings.push((await host.handle({ type, text: 'ok', turnId: `${warnings.length}` })).warning);
      expect(warnings.filter(Boolean)).toHaveLength(1);
      expect(contents().includes('Deploy on Tuesdays.')).toBe(kind === 'git');
    },
  );
});

it.each(['a command', 'a hook'])(
  'an older store that is copied back, and first opened by %s, learns what was saved and forgotten since',
  async (opener) => {
    const [id] = cli('remember', 'About the narwhal.', '--json').json.ids;
    const older = readFileSync(store());
    cli('forget', id);
    cli('remember', 'About the walrus.');
    writeFileSync(store(), older);
    if (opener === 'a hook') {
      const host = session();
      await host.prompt('<private>all of it</private>');
      await host.reply();
    }
    cli('remember', 'Deploy on Tuesdays.');
    expect(contents().sort()).toEqual(['About the walrus.', 'Deploy on Tuesdays.']);
    cli('forget', '--match', 'walrus', '--yes');
    expect([box.filesHolding('walrus'), box.filesHolding('narwhal')]).toEqual([[], []]);
  },
);

it('forget reaches the spare of a project that was isolated before its git init', () => {
  cli('project', 'isolate');
  cli('remember', 'About the walrus.');
  box.repo('shop');
  cli('forget', '--match', 'walrus', '--yes');
  expect(box.filesHolding('walrus', shop())).toEqual([]);
});

// Root may write anywhere, so the folder is made read-only, or small, by a mount in a namespace of its own.
const unshare = which('unshare');
const mount = which('mount');
const canMount = unshare && mount && spawnSync(unshare, ['-rm', 'sh', '-c', ':']).status === 0;

it.skipIf(!canMount).each([
  ['read-only', `${mount} -o bind,ro "$DATA" "$DATA"`],
  [
    'full disk',
    `${mount} -t tmpfs -o size=4k none "$DATA/spool" && echo full >"$DATA/spool/${Date.now()}.tmp"`,
  ],
])('a data folder that is %s is named by status, and once by the host', (cause, spoil) => {
  const commands = install(box, claudeCode);
  new HostSession(box, claudeCode, commands, shop()).turn('One.', 'Two.');
  const prompt = (n) =>
    `echo '${JSON.stringify({ session_id: 's', prompt_id: `${n}`, cwd: shop(), prompt: 'ok' })}' | (${commands.UserPromptSubmit})`;
  const script = [spoil, ...[1, 2, 3, 4].map(prompt), `node ${builtCommand('hive-mind-cli')} status`].join(
    '\n',
  );
  const { stdout } = box.run(unshare, ['-rm', 'sh', '-c', script], { env: { DATA: box.dataDir } });
  expect(stdout.match(/keeps failing/g)).toHaveLength(1);
  expect(stdout).toContain(`${cause}, so nothing is being captured`);
});

it('a reply is stored once if the host names no turns and harvest gets to it first', () => {
  const host = new HostSession(box, claudeCode, install(box, claudeCode), shop());
  const fire = (payloads) => host.fire(payloads.map(({ prompt_id, ...payload }) => payload));
  for (const text of ['Done.', 'Done.']) {
    const turn = host.begin('Run it.');
    fire(claudeCode.prompt(host, turn));
    turn.reply = text;
    host.saveHistory();
    harvest();
    fire(claudeCode.reply(host, turn));
  }
  harvest();
  expect(contents().sort()).toEqual(['Done.', 'Done.', 'Run it.', 'Run it.']);
});

describe('a wrong clock', () => {
  const YEAR = 365 * 24 * 60;
  async function turn(text, fields = {}) {
    const host = session();
    await host.start();
    await host.handle({ type: 'prompt', text: 'go', turnId: text, ...fields });
    await host.handle({ type: 'reply', text, turnId: text, ...fields });
  }

  it('leaves no turn the newest for ever', async () => {
    await turn('Misdated.', { timestamp: '2099-01-01T00:00:00Z' });
    await turn('The latest.');
    expect(contents().at(-1)).toBe('The latest.');
  });

  it('loses nothing that was said or saved while it was ten years behind', async () => {
    box.settings({ retention_days: 90 });
    await turn('Before.');
    wait(-10 * YEAR);
    await turn('During.');
    const memory = openAsUser(box.dataDir);
    saveNote(memory, { ...SAVED_BY_USER, text: 'A note.', source: 'cli', project: { key: PERSONAL } });
    memory.close();
    wait(10 * YEAR);
    await session().start();
    expect(
      contents()
        .filter((text) => text !== 'go')
        .sort(),
    ).toEqual(['A note.', 'Before.', 'During.']);
    wait(91 * 24 * 60);
    await session().start();
    expect(contents()).toEqual([]);
  });

  it('deletes nothing by jumping two years, and is believed if it keeps to that for a week', async () => {
    box.settings({ retention_days: 90 });
    await turn('Before the jump.');
    wait(2 * YEAR);
    await turn('During the jump.');
    wait(-2 * YEAR);
    await turn('After the jump.');
    expect(contents().filter((text) => text !== 'go')).toEqual([
      'Before the jump.',
      'During the jump.',
      'After the jump.',
    ]);
    for (const minutes of [2 * YEAR, 8 * 24 * 60]) {
      wait(minutes);
      await session().start();
    }
    expect(contents()).toEqual([]);
  });
});
