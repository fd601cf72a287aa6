import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { HostSession, install } from '#testing/host-session';
import { box } from '#testing/isolate';
import { Sandbox } from '#testing/sandbox';
import { FIXTURES } from './each-host';

describe.each(FIXTURES.filter((fixture) => fixture.ourCommands))('$id', (fixture) => {
  const hooks = (...args) => box.command(`${fixture.id}-hooks`, args);
  const hostFiles = () =>
    Object.fromEntries(
      box.files().flatMap((file) => (file.startsWith('.hive-mind') ? [] : [[file, box.read(file)]])),
    );

  it('installs once, verifies without a trace, and leaves the home as it found it', () => {
    // JSON is also JSON5 and YAML.
    box.write(fixture.configPath, JSON.stringify(fixture.foreignConfig, null, 2));
    const before = hostFiles();
    install(box, fixture);
    const installed = hostFiles();
    expect([hooks('install').code, hostFiles()]).toEqual([0, installed]);
    expect(hooks('verify', '--json').json).toMatchObject({ ok: true });
    expect(hooks('status', '--json').json).toMatchObject({ installed: true, frames: 0, problems: [] });
    expect([hooks('uninstall').code, hostFiles(), hooks('verify').code]).toEqual([0, before, 1]);
  });

  it('leaves nothing of a session behind a purge', () => {
    const session = new HostSession(box, fixture, install(box, fixture), box.folder('shop'));
    session.start();
    session.turn('We decided on cents.', 'Done.');
    expect([hooks('uninstall', '--purge', '--yes').code, box.files(box.dataDir)]).toEqual([0, []]);
  });

  it('works from a home with a space, an apostrophe and $, and does nothing once the data folder is gone', () => {
    const odd = new Sandbox("Ada O'Neil $HOME ü");
    onTestFinished(() => odd.remove());
    const session = new HostSession(odd, fixture, install(odd, fixture), odd.folder('shop'));
    session.turn('An odd home.', 'It works.');
    expect(odd.frames()).toHaveLength(2);
    rmSync(odd.dataDir, { recursive: true });
    expect([session.turn('Still there?', 'Yes.'), existsSync(join(odd.dataDir, 'spool'))]).toEqual([
      '',
      false,
    ]);
  });
});
