import { copyFileSync, cpSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { addonFile } from '@hive-mind/core';
import { describe, expect, it } from 'vitest';
import { HostSession, install } from '#testing/host-session';
import { box } from '#testing/isolate';
import { builtCommand, IS_WINDOWS } from '#testing/sandbox';
import { claudeCode } from '../../claude-code-hooks/tests/fixture';

const pointer = (name) => join(box.dataDir, 'runtime', name, 'current');
const script = (path, body) => box.write(path, `#!/bin/sh\n${body}\n`, 0o755);
const prompts = () => box.frames().map(({ content }) => content);

function installedWith(node) {
  const session = new HostSession(box, claudeCode, install(box, claudeCode), box.folder('shop'));
  for (const name of ['claude-code', 'hive-mind-cli'])
    box.write(pointer(name), box.read(pointer(name)).replace(process.execPath, node));
  return session;
}

describe.skipIf(IS_WINDOWS)('the launchers', () => {
  it.each([
    ['aborts in the loader', 'echo "dyld: Library not loaded" >&2; kill -ABRT $$'],
    ['lacks a library', 'exit 127'],
    ['is too old', '[ "$1" = --version ] && echo v12.22.0 || exit 9'],
  ])('go past a Node that %s, though it is first on PATH too', (_, body) => {
    const broken = script('brew/node', body);
    const session = installedWith(broken);
    session.options = { env: { PATH: `${dirname(broken)}:${box.bin}` } };
    session.prompt('Said after an upgrade.');
    expect(prompts()).toEqual(['Said after an upgrade.']);
    const status = box.run(join(box.dataDir, 'bin/hive-mind-cli'), ['status', '--json'], session.options);
    expect([status.stderr, status.json.frames]).toEqual(['', 1]);
  });

  it('do not run a hook again when Node started, and crashed later', () => {
    const runs = box.path('runs');
    const crashing = `"${process.execPath}" "$@"; [ "$1" = --version ] || { echo crashed >>"${runs}"; kill -ABRT $$; }`;
    const session = installedWith(script('crashing/node', crashing));
    const other = script('other/node', `echo other >>"${runs}"; exec "${process.execPath}" "$@"`);
    session.options = { env: { PATH: dirname(other) } };
    session.prompt('Said once.');
    expect([box.read(runs), prompts()]).toEqual(['crashed\n', ['Said once.']]);
  });

  it("turn the compiler off for a prompt's hook alone, and run a build whose pointer names none", () => {
    const runs = box.path('runs');
    const session = installedWith(
      script('noting/node', `echo "$*" >>"${runs}"; exec "${process.execPath}" "$@"`),
    );
    session.turn('Said first.', 'Yes.');
    box.write(pointer('claude-code'), box.read(pointer('claude-code')).replace(/.+\n$/, ''));
    session.prompt('Said later.');
    expect(box.read(runs).match(/(?<=--no-opt .* )[\w-]+$/gm)).toEqual(['user-prompt-submit']);
    expect(prompts()).toEqual(['Said first.', 'Yes.', 'Said later.']);
  });

  it("look in the usual folders when PATH has no Node, and never in the project's", () => {
    const session = installedWith('/deleted/node');
    script('shop/node', `: >"${box.path('shop/ran')}"`);
    symlinkSync(process.execPath, join(box.folder('.nvm/versions/node/v20.0.0/bin'), 'node'));
    session.options = { cwd: box.path('shop'), env: { PATH: '.:' } };
    session.prompt('Said in a desktop app.');
    expect([prompts(), box.files(box.path('shop'))]).toEqual([['Said in a desktop app.'], ['node']]);
  });

  it("record Homebrew's link to Node, which outlives the version's own folder", () => {
    const node = join(box.folder('brew/Cellar/node@22/22.1.0/bin'), 'node');
    copyFileSync(process.execPath, node);
    symlinkSync('../Cellar/node@22/22.1.0', join(box.folder('brew/opt'), 'node@22'));
    expect(box.run(node, [builtCommand('claude-code-hooks'), 'install']).code).toBe(0);
    expect(box.read(pointer('claude-code')).split('\n')[1]).toBe(box.path('brew/opt/node@22/bin/node'));
  });
});

it.runIf(process.platform === 'linux' && addonFile().includes('glibc'))(
  'install names a glibc that is too old for the addon, and changes nothing',
  () => {
    const copy = join(box.root, 'package');
    cpSync(dirname(builtCommand('claude-code-hooks')), copy, { recursive: true });
    const addon = join(copy, addonFile());
    // To the loader, an addon that needs a later glibc is the same as a glibc that is too early.
    const needsLater = readFileSync(addon, 'latin1').replaceAll('GLIBC_2.29', 'GLIBC_2.99');
    rmSync(addon);
    box.write(addon, Buffer.from(needsLater, 'latin1'));
    const { code, stderr } = box.run(process.execPath, [join(copy, 'claude-code-hooks.cjs'), 'install']);
    expect([code, stderr]).toEqual([
      1,
      expect.stringMatching(/too old for our SQLite: they lack GLIBC_2\.99/),
    ]);
    expect(box.files()).toEqual([]);
  },
);
