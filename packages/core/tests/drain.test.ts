import { existsSync, readFileSync, renameSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { box } from '#testing/isolate';
import { folderAt } from '#testing/memory';
import { serve } from '../src/engine';
import { drain } from '../src/ingest/drain';
import { checkHealth } from '../src/reports/health';
import { MIGRATIONS } from '../src/store/migrations/index';
import { openDatabase } from '../src/store/sqlite';
import { forget, selectFrames } from '../src/upkeep/forget';
import { found, note, open, shop, spoolTurn, stored } from './kit';

const spool = (...parts) => join(box.dataDir, 'spool', ...parts);

describe('the spool', () => {
  it('sets aside and counts what it cannot ingest, and goes on', () => {
    box.write(spool('1-cut.json'), '{"kind":"frame","frame":{"cont');
    box.write(spool('2-odd.json'), '{"kind":"injection","project":{"key":"a"}}');
    spoolTurn('Fine.');
    expect(stored(open())).toEqual(['Fine.']);
    expect(box.files(spool('set-aside'))).toEqual(['1-cut.json', '2-odd.json']);
    expect(checkHealth(folderAt(box.dataDir)).spool).toMatchObject({ waiting: 0, set_aside: 2 });
  });

  it('does not ingest again a file that outlived its commit', () => {
    const entry = {
      format: 1,
      kind: 'injection',
      project: { key: 'a' },
      host: 'codex',
      sessionId: 's',
      at: 1,
      items: [],
    };
    const memory = open();
    for (const _ of ['first', 'after a kill before the unlink']) {
      box.write(spool('1.json'), JSON.stringify(entry));
      drain(memory);
    }
    expect([memory.existing()[0].value('SELECT count(*) FROM injections'), box.files(spool())]).toEqual([
      1,
      [],
    ]);
  });

  it('takes a file that a killed hook never renamed, once nobody can be writing it', () => {
    spoolTurn('Nearly lost.');
    renameSync(spool(box.files(spool())[0]), spool('1.json.9.tmp'));
    expect(stored(open())).toEqual([]);
    utimesSync(spool('1.json.9.tmp'), 1, 1);
    expect(stored(open())).toEqual(['Nearly lost.']);
  });

  it('leaves a file from a newer version waiting', () => {
    box.write(spool('1.json'), '{"format":99,"kind":"future"}');
    expect(checkHealth(folderAt(box.dataDir)).spool).toMatchObject({ waiting: 1, set_aside: 0 });
  });

  it('stops at its deadline', () => {
    spoolTurn('Later.');
    drain(open(), Date.now() - 1);
    expect(box.files(spool())).toHaveLength(1);
  });

  it('keeps the later of two replies, whichever is ingested first', () => {
    spoolTurn('Go.', 'Second.', { turnId: 't', timestamp: '2026-01-01T00:00:02Z' });
    spoolTurn('Go.', 'First.', { turnId: 't', timestamp: '2026-01-01T00:00:01Z' });
    expect(stored(open())).toEqual(['Go.', 'Second.']);
  });
});

describe('a store that is not ours to write', () => {
  const next = { migrations: [...MIGRATIONS, 'CREATE TABLE later (a)'] };
  const path = () => join(box.dataDir, 'global.mind');

  function expectRefusal(problem) {
    const before = readFileSync(path());
    spoolTurn('Waiting.');
    expect(() => serve(folderAt(box.dataDir), { op: 'drain' })).toThrow(expect.objectContaining({ problem }));
    expect([readFileSync(path()).equals(before), box.files(spool()).length]).toEqual([true, 1]);
  }

  it("is another program's", () => {
    box.folder('.hive-mind');
    const theirs = openDatabase(path(), { readOnly: false, timeout: 0 });
    theirs.exec('CREATE TABLE memory_frames (id)');
    theirs.close();
    expectRefusal('foreign');
  });

  it('is newer', () => {
    const newer = open(next);
    newer.writable(path());
    newer.close();
    expectRefusal('newer');
  });

  it('is older: a command migrates it, with a backup, and names the hosts that it leaves behind', () => {
    const old = open();
    note(old, 'Kept.');
    old.close();
    box.write(
      '.hive-mind/runtime/codex/install.json',
      JSON.stringify({ name: 'codex', schema: 1, configs: { a: {} } }),
    );
    const said = [];
    const memory = open({ ...next, notify: (message) => said.push(message) });
    expect(stored(memory)).toEqual(['Kept.']);
    expect(said).toEqual([
      expect.stringContaining('backups'),
      expect.stringMatching(/codex .* `hive-mind upgrade`/),
    ]);
  });
});

describe("a project's own store", () => {
  it('takes its new turns, beside its earlier and the personal ones, and doubles none', () => {
    spoolTurn('Tabs before.', undefined, { turnId: 'before' });
    drain(open());
    box.settings({ own_store: [shop()] });
    const memory = open();
    note(memory, 'Tabs everywhere.', { personal: true });
    spoolTurn('Tabs before.', undefined, { turnId: 'before' });
    const [own] = spoolTurn('Tabs aardvark.');
    expect(found(memory, 'tabs').sort()).toEqual(['Tabs aardvark.', 'Tabs before.', 'Tabs everywhere.']);
    expect([box.filesHolding('aardvark'), box.read('shop/.hive-mind/.gitignore')]).toEqual([[], '*\n']);

    memory.close();
    box.settings({});
    const later = open();
    expect(forget(later, selectFrames(later, { ids: [own.id] }))).toEqual([]);
    expect(box.filesHolding('aardvark', shop())).toEqual([]);
  });

  it('holds up no other project when its folder is gone, and is not made again', () => {
    box.settings({ own_store: [shop()] });
    spoolTurn('Waiting.');
    spoolTurn('Elsewhere.', undefined, { cwd: box.folder('other') });
    rmSync(shop(), { recursive: true });
    expect(checkHealth(folderAt(box.dataDir))).toMatchObject({ frames: 1, spool: { waiting: 1 } });
    expect(existsSync(box.path('shop'))).toBe(false);
  });
});
