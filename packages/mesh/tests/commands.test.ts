import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { expect, it, onTestFinished } from 'vitest';
import { box } from '#testing/isolate';
import { builtCommand, IS_WINDOWS } from '#testing/sandbox';

const cli = (line, options = {}) => box.cli(line.split(' '), { cwd: box.folder('shop'), ...options });
const json = (line, options?) => cli(`${line} --json`, options).json;

function inBackground(args) {
  const child = spawn(process.execPath, [builtCommand('hive-mind-cli'), ...args], {
    cwd: box.folder('shop'),
    env: box.env,
  });
  onTestFinished(() => child.kill());
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  return { child, nextLine: async () => (await lines.next()).value };
}

it('shares tasks and locks, and exits 1 on a lost race with the winner named', () => {
  expect(json('task create Add a discount --priority 3 --peer ada')).toMatchObject({
    id: 1,
    title: 'Add a discount',
  });
  expect(json('mesh --peer bob task claim #1')).toMatchObject({ id: 1, owner: 'bob' });
  expect(cli('task claim 1 --peer ada --json')).toMatchObject({ code: 1, json: { id: 1, owner: 'bob' } });
  expect(cli('task next --peer ada')).toMatchObject({ code: 1, stdout: '' });
  expect(json('lock acquire src/ --ttl 2h --peer ada')).toMatchObject({ id: 1, resource: 'src' });
  expect(cli('lock acquire src/a.ts --peer bob --json')).toMatchObject({
    code: 1,
    json: { holder: 'ada', expires_at: expect.any(String) },
    stderr: expect.stringMatching(/src\/a.ts overlaps src, which is locked by ada until .* \(2 h left\)/),
  });
  cli('broadcast Main is frozen --peer ada');
  expect(cli('mesh --peer BOB').stdout).toMatch(
    /^You are bob.\nPeers:\n {2}ada +idle.*Tasks:\n {2}1 +claimed +bob +Add a discount.*Locks:\n {2}src +ada.*from peer ada to all.*Main is frozen\n$/s,
  );
  expect(cli('lock release src --peer bob').code).toBe(1);
  expect(json('task done 1 --peer bob').status).toBe('done');
  expect(json('event tail -n 2').events.map(({ type }) => type)).toEqual(['message.sent', 'task.done']);
});

it('exits 2 on wrong usage, and 1 where the settings close the mesh', () => {
  for (const line of [
    'lock acquire db',
    'lock acquire db --ttl soon --peer a',
    'task claim x --peer a',
    'mesh tsak',
  ])
    expect(cli(line).code, line).toBe(2);
  for (const settings of [{ mesh: false }, { paused: true }, { exclude: ['shop'] }]) {
    box.settings(settings);
    expect(cli('lock acquire db --peer ada'), JSON.stringify(settings)).toMatchObject({
      code: 1,
      stdout: '',
    });
  }
});

it('streams events, and waits for the answer to a question', async () => {
  cli('peer tag db --peer bob');
  const tail = inBackground(['event', 'tail', '--follow', '--json', '-n', '1']);
  expect(JSON.parse(await tail.nextLine())).toMatchObject({ type: 'peer.tagged' });
  const asker = inBackground(['ask', 'tag:db', 'Which port?', '--wait', '50s', '--peer', 'ada']);
  expect([await tail.nextLine(), await tail.nextLine()].map((line) => JSON.parse(line).type)).toEqual([
    'peer.joined',
    'message.sent',
  ]);
  expect(json('msg inbox --peer bob').messages).toMatchObject([{ id: 1, question: true }]);
  cli('msg reply 1 Port 5432 --peer bob');
  expect([await asker.nextLine(), await asker.nextLine()]).toEqual([
    expect.stringContaining('from peer bob'),
    '  Port 5432',
  ]);
  expect(cli('ask bob Sure? --wait 0.1s --peer ada').code).toBe(1);
});

it('runs a command as a peer, passes its exit code on, and releases its locks', () => {
  const script = `require('child_process').spawnSync(process.execPath, [process.argv[1], 'lock', 'acquire', 'db'], { stdio: 'inherit' }); process.exit(7)`;
  const args = [
    'run',
    '--peer',
    'Tests',
    '--tag',
    'ci',
    '--',
    'node',
    '-e',
    script,
    builtCommand('hive-mind-cli'),
  ];
  expect(box.cli(args, { cwd: box.folder('shop') })).toMatchObject({
    code: 7,
    stdout: expect.stringContaining('Tests holds db'),
  });
  expect([json('peers').peers, json('lock list').locks]).toMatchObject([
    [{ name: 'Tests', status: 'exited', tags: ['ci'] }],
    [],
  ]);
  expect(cli('run --peer tests -- no-such-program').stderr).toContain('could not be started (ENOENT)');
});

it.skipIf(IS_WINDOWS)('sees a killed peer go stale, its task free and its lock expire', async () => {
  const { child, nextLine } = inBackground(['run', '--peer', 'worker', '--', 'sh', '-c', 'echo up; cat']);
  await nextLine();
  expect(cli('run --peer Worker -- sh').stderr).toContain('worker is running already');
  cli('task create Migrate --peer worker');
  cli('task claim 1 --peer worker');
  expect(cli('task claim 1 --peer bob').code).toBe(1);
  const { expires_at } = json('lock acquire db --ttl 1s --peer worker');
  child.kill('SIGKILL');
  await once(child, 'exit');
  child.stdin.end();
  expect(json('peers').peers[0]).toMatchObject({ name: 'worker', status: 'stale' });
  expect(cli('msg send worker Hello --peer bob').stdout).toContain('worker has gone (stale');
  expect(json('task claim 1 --peer bob').owner).toBe('bob');
  await expect.poll(Date.now, { timeout: 2000 }).toBeGreaterThan(Date.parse(expires_at));
  expect(json('lock acquire db --peer bob').holder).toBe('bob');
});

it('stores a handoff as a memory, and gives it to one taker', () => {
  const { id, frame_id } = json('handoff create --done Walrus --left Herring --files a.ts b.ts --peer ada');
  expect(json('recall herring').hits).toMatchObject([{ id: frame_id }]);
  expect(cli(`handoff accept ${id} --peer bob`).stdout).toContain('Left: Herring\n  Files: a.ts, b.ts');
  expect(cli(`handoff accept ${id} --peer eve`).code).toBe(1);
  expect(json('handoff list').handoffs).toEqual([]);
});

it('forgets what peers wrote, by its words or its project, and asks first', () => {
  const other = { cwd: box.folder('other') };
  cli('remember Something');
  for (const line of [
    'task create Walrus',
    'broadcast walrus',
    'lock acquire walrus.ts',
    'broadcast Herring',
  ])
    cli(`${line} --peer ada`);
  cli('task create Theirs --peer ada', other);
  expect(cli('forget --match WALRUS')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('4 records of the mesh'),
  });
  cli('forget --match WALRUS --yes');
  expect([box.filesHolding('walrus'), json('msg inbox --peer bob').messages]).toMatchObject([
    [],
    [{ text: 'Herring' }],
  ]);
  cli('forget --project shop --yes');
  expect([box.filesHolding('herring'), box.filesHolding(box.path('shop'))]).toEqual([[], []]);
  expect(json('task list', other).tasks).toHaveLength(1);
});
