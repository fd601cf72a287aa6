import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openDatabase } from '@hive-mind/core';
import { expect, it } from 'vitest';
import { box } from '#testing/isolate';
import { IS_WINDOWS } from '#testing/sandbox';
import { contents, describeEachHost } from './each-host';

const storePath = () => join(box.dataDir, 'global.mind');
const status = () => box.cli(['status', '--json']).json;

describeEachHost(({ fixture, session }) => {
  const promptPayload = (host, text) => fixture.prompt(host, host.begin(text))[0];

  /** Starts a hook and leaves its stdin open. */
  async function exitCodeOf(host, payload, input = JSON.stringify(payload)) {
    const child = spawn(host.commands[payload.hook_event_name], {
      shell: true,
      env: { ...box.env, ...host.options.env },
    });
    child.stdin.on('error', () => {}).write(input);
    if (fixture.ourCommands) child.stdin.end();
    const [code] = await once(child, 'exit');
    child.stdin.destroy();
    return code;
  }

  it.skipIf(fixture.ourCommands)(
    'handles a payload although stdin stays open, and gives up on a stdin that stays silent',
    async () => {
      const host = session();
      const payload = promptPayload(host, 'Still open.');
      expect(await Promise.all([exitCodeOf(host, payload), exitCodeOf(host, payload, '')])).toEqual([0, 0]);
      expect(contents()).toEqual(['Still open.']);
    },
  );

  it.skipIf(fixture.ourCommands)('exits 0, with nothing for the model, whatever is on stdin', () => {
    const host = session();
    for (const event of Object.keys(host.commands)) {
      for (const input of ['', '[1]', '{"session_id": 7, "prompt": {}, "cwd": []}']) {
        const { code, stdout } = host.run({ hook_event_name: event }, { input });
        expect([code, fixture.accept(event, stdout)]).toEqual([0, '']);
      }
    }
    expect(contents()).toEqual([]);
  });

  it.skipIf(fixture.ourCommands)(
    'takes byte-order marks, and the project from workspace_roots when cwd is empty',
    () => {
      const host = session(box.repo('shop', 'https://example.com/acme/shop'));
      const payload = { ...promptPayload(host, 'Café menü.'), cwd: '', workspace_roots: [host.cwd] };
      host.run(payload, { input: `\ufeff\ufeff${JSON.stringify(payload)}\r\n` });
      expect(box.frames()).toMatchObject([{ content: 'Café menü.', project: 'example.com/acme/shop' }]);
    },
  );

  it('bounds a huge paste and an image, and marks the cut', () => {
    const image = Buffer.alloc(600_000, 'image bytes').toString('base64');
    session().turn(
      `${'a log line 42\n'.repeat(60_000)}What went wrong?`,
      `See data:image/png;base64,${image} here.`,
    );
    const [paste, picture] = contents();
    expect(paste.length).toBeLessThanOrEqual(32_768);
    expect(paste).toMatch(/^a log line[\s\S]*\[… \d+ characters truncated …\][\s\S]*What went wrong\?$/);
    expect(picture).toBe('See data:image/png;base64,[… 800000 characters truncated …] here.');
  });

  it('leaves no WAL for the next prompt to scan', () => {
    session().turn('One.', 'Two.');
    expect(statSync(`${storePath()}-wal`, { throwIfNoEntry: false })?.size ?? 0).toBe(0);
  });

  it('keeps a turn in the spool while the store is locked', () => {
    box.cli(['init']);
    const holder = openDatabase(storePath(), { readOnly: false, timeout: 0 });
    holder.exec('BEGIN IMMEDIATE');
    session().turn('Locked out.', 'Waiting.');
    expect(status()).toMatchObject({ spool: { waiting: 2 }, problems: [expect.stringContaining('locked')] });
    holder.close();
    expect(contents()).toEqual(['Locked out.', 'Waiting.']);
  });

  it('leaves a store that is not a database alone, and loses nothing after repair', () => {
    const garbage = 'not a database\n'.repeat(500);
    box.write(storePath(), garbage);
    const host = session();
    host.start();
    host.turn('Damaged.', 'Waiting.');
    expect(status()).toMatchObject({
      spool: { waiting: 2 },
      problems: [expect.stringContaining('--repair')],
    });
    expect(readFileSync(storePath(), 'utf8')).toBe(garbage);
    expect(box.cli(['maintenance', '--repair']).code).toBe(0);
    expect(contents()).toEqual(['Damaged.', 'Waiting.']);
  });

  it('keeps a turn in the spool while the store is read-only', () => {
    box.cli(['init']);
    const sound = readFileSync(storePath());
    // File modes do not bind root. A write version above 2 in the header makes SQLite itself read-only.
    writeFileSync(storePath(), Buffer.from(sound).fill(3, 18, 19));
    chmodSync(storePath(), 0o400);
    session().turn('Read-only.', 'Waiting.');
    expect(status()).toMatchObject({
      spool: { waiting: 2 },
      problems: [expect.stringContaining('permissions')],
    });
    chmodSync(storePath(), 0o600);
    for (const suffix of ['-wal', '-shm']) rmSync(storePath() + suffix, { force: true });
    writeFileSync(storePath(), sound);
    expect(contents()).toEqual(['Read-only.', 'Waiting.']);
  });

  it.skipIf(IS_WINDOWS)('keeps a turn in the spool while the store cannot grow', () => {
    box.cli(['init']);
    const host = session();
    const limited = Object.entries(host.commands).map(([event, command]) => [
      event,
      `ulimit -f 16; ${command}`,
    ]);
    Object.assign(host, { commands: Object.fromEntries(limited) }).turn('Full.', 'Waiting.');
    expect(box.files(join(box.dataDir, 'spool'))).toHaveLength(2);
    expect(status().hosts[0].errors[0].message).toMatch(/disk/);
    expect(contents()).toEqual(['Full.', 'Waiting.']);
  });

  it('makes six turns and one schema of six hooks that start at once with no data folder', async () => {
    const hooks = Array.from({ length: 6 }, (_, index) => {
      const host = session();
      const turn = Object.assign(host.begin(`Prompt ${index}.`), { reply: `Reply ${index}.` });
      host.saveHistory();
      return exitCodeOf(
        host,
        fixture.reply(host, turn).findLast((payload) => host.commands[payload.hook_event_name]),
      );
    });
    expect(await Promise.all(hooks)).toEqual([0, 0, 0, 0, 0, 0]);
    expect(
      contents()
        .filter((text) => text.startsWith('Reply'))
        .sort(),
    ).toEqual([0, 1, 2, 3, 4, 5].map((index) => `Reply ${index}.`));
    expect(status().hosts[0].errors).toEqual([]);
    expect(box.cli(['maintenance', '--check', '--json']).json.damage).toEqual([]);
  });
});
