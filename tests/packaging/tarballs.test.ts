import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, it } from 'vitest';
import { box } from '#testing/isolate';
import { REPO } from '#testing/sandbox';
import { claudeCode } from '../../packages/claude-code-hooks/tests/fixture';
import { FIXTURES } from '../conformance/each-host';
import {
  expectHooksToWork,
  installInEmptyFolder,
  launcher,
  linked,
  npm,
  released,
  remove,
  run,
  succeeds,
  tarball,
} from './kit';
import { expectEveryPartToWork } from './main-jobs';

/** Installs a tarball offline, and checks what it holds. */
function install(name) {
  const app = installInEmptyFolder(tarball(name));
  const folder = join(app, 'node_modules', '@hive-mind', name);
  expect(readdirSync(folder).sort()).toEqual(['LICENSE', 'README.md', 'dist', 'package.json']);
  const code = box.files(folder).filter((file) => !file.endsWith('.node'));
  expect(code.filter((file) => readFileSync(join(folder, file)).includes(REPO))).toEqual([]);
  return app;
}

const node = (app, ...args) => succeeds(box.run(process.execPath, args, { cwd: app }));

it('has a test below for every tarball', () => {
  const tested = ['cli', 'setup', 'shim-core', ...FIXTURES.map(({ id }) => `${id}-hooks`)];
  expect(readdirSync(released('npm')).sort()).toEqual(tested.map((name) => basename(tarball(name))).sort());
});

it.each(FIXTURES)(
  'for $id, installs as a command, verifies as a library, and outlives its package',
  (fixture) => {
    const name = `${fixture.id}-hooks`;
    const app = install(name);
    succeeds(run(linked(app, name), ['install']));
    fixture.approve?.(box);
    const script = `import { verify } from '@hive-mind/${name}'; console.log(JSON.stringify(await verify()));`;
    expect(node(app, '--input-type=module', '-e', script).json).toMatchObject({ ok: true });
    remove(app);
    expectHooksToWork(fixture);
  },
);

it('cli does all of its jobs', async () => {
  await expectEveryPartToWork(linked(install('cli'), 'hive-mind-cli'));
});

it('setup sets every host up, and leaves commands that do all their jobs without it', async () => {
  const app = install('setup');
  expect(succeeds(run(linked(app, 'hive-mind'), ['setup', '--yes'])).stdout).toContain('will remember');
  remove(app);
  const { hosts } = succeeds(run(launcher('hive-mind'), ['upgrade', '--json'])).json.folders[0];
  expect(hosts.map(({ outcome }) => outcome)).toEqual(FIXTURES.map(() => 'refreshed'));
  for (const fixture of FIXTURES) expectHooksToWork(fixture);
  await expectEveryPartToWork(launcher('hive-mind'));
});

it.each([
  ['module', "import { redact } from '@hive-mind/shim-core';"],
  ['commonjs', "const { redact } = require('@hive-mind/shim-core');"],
])('shim-core redacts, loaded as %s', (type, load) => {
  const script = `${load} console.log(JSON.stringify(redact('Say <private>nothing</private> more.')));`;
  const { stdout } = node(install('shim-core'), `--input-type=${type}`, '-e', script);
  expect([stdout.includes('more'), stdout.includes('nothing')]).toEqual([true, false]);
});

it.each([
  ['shim-core', 'redact', "redact('text')", 'redact(1)'],
  ['codex-hooks', 'install', 'install({ dryRun: true })', 'install({ dryRun: 1 })'],
])('%s has types that need no other package', (name, exported, right, wrong) => {
  const app = install(name);
  box.write(
    'app/use.mts',
    `import { ${exported} } from '@hive-mind/${name}';\n${right};\n// @ts-expect-error\n${wrong};\n`,
  );
  const options = ['--noEmit', '--strict', '--module', 'node16', '--lib', 'es2023'];
  node(app, join(REPO, 'node_modules/typescript/bin/tsc'), ...options, 'use.mts');
});

it('follows the README: npm pack, then npx, whose cache can then go', async () => {
  const downloads = box.folder('downloads');
  npm(`npm pack --ignore-scripts "${join(REPO, 'packages', 'claude-code-hooks')}"`, downloads);
  const [command] = /npx \.\/\S+\.tgz install/.exec(readFileSync(join(REPO, 'README.md'), 'utf8'));
  npm(command.replace('npx', 'npx --yes --offline'), downloads);

  const cache = npm('npm config get cache', downloads).stdout.trim();
  expect(cache.startsWith(box.root) && readdirSync(cache).includes('_npx')).toBe(true);
  remove(downloads, cache);
  expectHooksToWork(claudeCode);
  await expectEveryPartToWork(launcher('hive-mind-cli'));
});
