import { existsSync, lstatSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { HostSession, install } from '#testing/host-session';
import { box } from '#testing/isolate';
import { IS_WINDOWS, Sandbox } from '#testing/sandbox';
import { FIXTURES } from './each-host';

describe.each(FIXTURES.filter((fixture) => !fixture.ourCommands))('$id', (fixture) => {
  const hooks = (...args) => box.command(`${fixture.id}-hooks`, args);
  const foreign = `${JSON.stringify(fixture.foreignConfig, null, '\t').replaceAll('\n', '\r\n')}`;

  it("keeps other tools' hooks, adds ours once, verifies without a trace, and restores the bytes", () => {
    box.fakeProgram(fixture.program, fixture.versionOutput);
    box.write(fixture.configPath, foreign);
    const commands = install(box, fixture);
    const installed = box.read(fixture.configPath);
    expect(hooks('install').stderr).toMatch(/^✓ Found /);
    expect(box.read(fixture.configPath)).toBe(installed);
    expect(installed).toContain('other-tool');
    expect(installed.match(/hive-mind-hook/g)).toHaveLength(Object.keys(commands).length);
    expect(
      box.files(join(box.dataDir, 'backups')).map((name) => box.read(`.hive-mind/backups/${name}`)),
    ).toEqual([foreign]);

    expect(hooks('verify', '--json').json).toMatchObject({ ok: true });
    expect(hooks('status', '--json').json).toMatchObject({
      installed: true,
      frames: 0,
      spool: { waiting: 0 },
      problems: [],
    });
    expect(hooks('uninstall').code).toBe(0);
    expect(box.read(fixture.configPath)).toBe(foreign);
    expect(hooks('verify').code).toBe(1);
  });

  it('keeps a setting that was changed between install and uninstall', () => {
    box.write(fixture.configPath, foreign);
    install(box, fixture);
    const change = (text) => text.replace('{', '{"theme": "dark",');
    box.write(fixture.configPath, change(box.read(fixture.configPath)));
    hooks('uninstall');
    expect(box.read(fixture.configPath)).toBe(change(foreign));
  });

  it('takes away the file and the folder that it created', () => {
    box.command(`${fixture.id}-hooks`, ['install']);
    hooks('uninstall');
    expect(existsSync(dirname(box.path(fixture.configPath)))).toBe(false);
  });

  it('leaves a config that does not parse untouched, naming file and line', () => {
    const broken = '{\n  "model": "opus"\n  "theme": "dark"\n}';
    const path = box.write(fixture.configPath, broken);
    const { code, stderr } = hooks('install', '--force');
    expect([code, box.read(path), existsSync(box.dataDir)]).toEqual([1, broken, false]);
    expect(stderr).toContain(`${path}, line 3`);
  });

  it.skipIf(IS_WINDOWS)('keeps a symbolic link to an empty file a link, and its target its mode', () => {
    const target = box.write('dotfiles/config.json', '', 0o640);
    box.folder(dirname(fixture.configPath));
    symlinkSync(target, box.path(fixture.configPath));
    const facts = () => [
      lstatSync(box.path(fixture.configPath)).isSymbolicLink(),
      statSync(target).mode & 0o777,
    ];
    expect(Object.keys(install(box, fixture))).not.toEqual([]);
    expect(facts()).toEqual([true, 0o640]);
    hooks('uninstall');
    expect([...facts(), box.read(target)]).toEqual([true, 0o640, '']);
  });

  it('works from a home with a space, an apostrophe and $, and exits 0 once the data folder is gone', () => {
    const odd = new Sandbox("Ada O'Neil $HOME `x` ü");
    onTestFinished(() => odd.remove());
    const session = new HostSession(odd, fixture, install(odd, fixture), odd.folder('shop'));
    session.start();
    session.turn('An odd home.', 'It works.');
    expect(odd.frames()).toHaveLength(2);

    rmSync(odd.dataDir, { recursive: true });
    for (const event of Object.keys(session.commands)) {
      expect(session.run({ hook_event_name: event })).toEqual({ code: 0, stdout: '', stderr: '' });
    }
    expect(odd.command(`${fixture.id}-hooks`, ['verify']).code).toBe(1);
  });

  it.skipIf(IS_WINDOWS)('goes on with either Node gone, and with both says so in status', () => {
    const session = new HostSession(box, fixture, install(box, fixture), box.folder('shop'));
    const noNode = { env: { PATH: box.folder('empty'), NODE_OPTIONS: '--require=/no/such/file' } };
    session.options = noNode;
    session.prompt('With no Node on PATH.');

    const pointer = join(box.dataDir, 'runtime', fixture.id, 'current');
    box.write(pointer, box.read(pointer).replace(process.execPath, '/deleted/node'));
    session.options = {};
    session.prompt('With the recorded Node deleted.');
    expect(hooks('status', '--json').json).toMatchObject({ frames: 2, problems: [] });

    // This machine's own Node is likely to be in one of the usual folders.
    const launcher = join(box.dataDir, 'bin', 'hive-mind-hook');
    box.write(launcher, box.read(launcher).replace(/for node in [^"]*/, 'for node in '));
    session.options = noNode;
    expect(session.prompt('With neither.')).toBe('');
    expect(hooks('status', '--json').json).toMatchObject({
      frames: 2,
      problems: [expect.stringContaining('no Node')],
    });
  });
});
