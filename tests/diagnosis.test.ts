// The console's Health, `status` and `verify` tell of each fault in the same words.
import { rmSync } from 'node:fs';
import { createLogger } from '@hive-mind/shim-core/internal';
import { expect, it } from 'vitest';
import { HostSession, install } from '#testing/host-session';
import { box } from '#testing/isolate';
import { claudeCode } from '../packages/claude-code-hooks/tests/fixture';
import { send, web } from '../packages/web/tests/kit';

const SETTINGS = '.claude/settings.json';
const GARBAGE = 'not a database, but long enough to be read as one'.repeat(20);

async function asked(name) {
  const { origin, token } = web();
  return JSON.parse(
    (await send(`${origin}/api/${name}`, { headers: { authorization: `Bearer ${token}` } })).text,
  );
}
const faultsIn = ({ problems, warnings }) => [...problems, ...warnings];
const begin = () => new HostSession(box, claudeCode, install(box, claudeCode), box.repo('shop'));

it.each([
  [
    'our entries are gone',
    () => box.write(SETTINGS, '{}'),
    /lacks our SessionStart, .*Stop.* hooks.*`hive-mind install claude-code`/,
  ],
  [
    'the launcher is gone',
    () => rmSync(`${box.dataDir}/bin/hive-mind-hook`),
    /hive-mind-hook is gone.*`hive-mind install claude-code`/,
  ],
  [
    'a file of the runtime is gone',
    () =>
      rmSync(`${box.dataDir}/${box.files(box.dataDir).find((path) => /claude-code.*boot\.cjs$/.test(path))}`),
    /runtime in .* is gone.*`hive-mind install claude-code`/,
  ],
  [
    'Codex does not trust the hooks',
    () => box.command('hive-mind', ['install', 'codex']),
    /untrusted.*Start `codex`/,
  ],
  [
    'all hooks are disabled',
    () => box.write(SETTINGS, box.read(SETTINGS).replace('{', '{"disableAllHooks":true,')),
    /disableAllHooks.*`hive-mind verify claude-code`/,
  ],
  [
    "the host's config is broken",
    () => box.write(SETTINGS, box.read(SETTINGS).slice(0, -9)),
    /settings\.json.*`hive-mind verify claude-code`/,
  ],
  [
    'the mesh is broken',
    () => box.write(`${box.dataDir}/mesh/mesh.db`, GARBAGE),
    /mesh\.db is damaged.*`rm -r /,
  ],
  ['capture is off', () => box.settings({ capture: false }), /`hive-mind config set capture true`/],
  [
    'the latest hook failed',
    () => createLogger(box.dataDir, 'claude-code').error('TypeError'),
    /failed: TypeError.*`hive-mind verify claude-code`/,
  ],
])('when %s', async (_, damage, words) => {
  begin().turn('Hello', 'Hi.');
  expect(faultsIn(await asked('health'))).toEqual([]);
  damage();
  const faults = faultsIn(await asked('health'));
  expect(faults).toContainEqual(expect.stringMatching(words));
  for (const name of ['hive-mind', 'hive-mind-cli'])
    expect(faultsIn(box.command(name, ['status', '--json']).json)).toEqual(faults);
  const { stdout } = box.command('hive-mind', ['verify']);
  for (const fault of faults) expect(stdout).toContain(fault);
});

it.each([
  ['config.json', '{"paused": '],
  ['global.mind', GARBAGE],
])('knows no count while %s is broken, and is well once it is mended', async (name, broken) => {
  const session = begin();
  session.turn('Hello', 'Hi.');
  box.write(`${box.dataDir}/${name}`, broken);
  session.turn('Are you there?', 'Yes.');
  expect(await asked('health')).toMatchObject({
    frames: null,
    projects: null,
    problems: [expect.stringContaining(name)],
  });
  expect(box.cli(['status']).stdout).toMatch(/Memory +unknown/);

  if (name === 'config.json') box.settings({});
  else box.cli(['maintenance', '--repair']);
  box.cli(['harvest']);
  const mended = await asked('health');
  expect(mended.hosts).toMatchObject([{ installed: 'hooks', faults: [], backlog: 0 }]);
  expect([mended.frames, faultsIn(mended)]).toEqual([4, []]);
});

it('counts our plugin as an install, and sees hooks that one project has turned off', async () => {
  const enabledPlugins = { 'hive-mind@hive-mind': true };
  const session = begin();
  session.turn('Hello', 'Hi.');
  box.write('shop/.claude/settings.local.json', '{"disableAllHooks":true}');
  const status = () => box.command('hive-mind', ['status', '--json'], { cwd: box.path('shop') }).json;
  expect(faultsIn(status())).toEqual([expect.stringContaining('settings.local.json keeps every hook')]);

  box.command('hive-mind', ['uninstall']);
  box.write(SETTINGS, JSON.stringify({ enabledPlugins }));
  expect([faultsIn(status()), status().hosts[0].installed]).toEqual([[], 'hooks']);
  box.write(SETTINGS, JSON.stringify({ enabledPlugins, disableAllHooks: true }));
  expect((await asked('health')).problems).toEqual([expect.stringContaining('disableAllHooks')]);
});
