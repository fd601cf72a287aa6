import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { encodeFrame, resolveProject, writeToSpool } from '@hive-mind/shim-core/internal';
import { describe, expect, it } from 'vitest';
import { box } from '#testing/isolate';
import { BulkWriter } from '../src/ingest/bulk-writer';
import { drain } from '../src/ingest/drain';
import { Intake } from '../src/ingest/intake';
import { openDatabase } from '../src/store/sqlite';
import { backUpStore } from '../src/upkeep/backups';
import { compact } from '../src/upkeep/compact';
import { forget, selectFrames } from '../src/upkeep/forget';
import { maintain } from '../src/upkeep/maintain';
import { setPinned } from '../src/upkeep/pins';
import { daysAgo, found, note, open, shop, spoolTurn, stored } from './kit';

const forgetting = (memory, selection) => forget(memory, selectFrames(memory, selection), selection);

/** Straight into the store, as harvest would. */
function importPrompts(memory, texts, fields = {}) {
  const intake = new Intake(memory, memory.globalPath);
  const event = { type: 'prompt', source: 'codex', sessionId: 'old', cwd: shop(), ...fields };
  return intake.store.transaction(() =>
    texts.map(
      (text) => intake.restored({ ...encodeFrame({ ...event, turnId: text, text }), origin: 'harvest' }).id,
    ),
  );
}

describe('forget', () => {
  it('scrubs the store, its WAL, backups and files set aside, while the store stays open', () => {
    const memory = open();
    const [, reply] = spoolTurn('Keep this.', `Zanzibar ${'is long. '.repeat(2000)} zanzibar`, {
      files: ['zanzibar.ts'],
    });
    box.write('.hive-mind/spool/1-cut.json', `{"content":"${reply.content.slice(0, 60)}`);
    drain(memory);
    backUpStore(box.dataDir, memory.existing()[0]);
    expect(box.filesHolding('zanzibar').length).toBeGreaterThan(2);

    expect(forgetting(memory, { ids: [reply.id] })).toEqual([]);
    expect(box.filesHolding('zanzibar')).toEqual([]);
    writeToSpool(box.dataDir, { kind: 'frame', frame: reply });
    expect(stored(memory)).toEqual(['Keep this.']);
  });

  it.each([
    ['a few at a time', 1500],
    ['many at once', 4200],
  ])("leaves no word in the index's pages or signposts: %s", (_, count) => {
    const memory = open();
    const word = (index) => `zq${String(index).padStart(5, '0')}${index % 2 ? 'x' : 'y'}`;
    const ids = importPrompts(
      memory,
      Array.from({ length: count }, (_, index) => `${word(index)} shared`),
    );
    forgetting(memory, { ids: ids.slice(0, count / 2) });
    const left = readFileSync(memory.globalPath, 'latin1')
      .match(/zq\d{5}/g)
      .map((match) => Number(match.slice(2)));
    expect(Math.min(...new Set(left))).toBe(count / 2);
    expect([found(memory, word(count - 1)).length, maintain(memory, { check: true }).damage]).toEqual([
      1,
      [],
    ]);
  });

  it('names what it could not scrub', () => {
    const memory = open({ busyMs: 10 });
    const id = note(memory, 'Zanzibar.');
    const damaged = box.write('.hive-mind/backups/2026.damaged.global.mind', 'Zanzibar');
    const reader = openDatabase(memory.globalPath, { readOnly: true, timeout: 0 });
    reader.exec('BEGIN; SELECT * FROM frames');
    expect(forgetting(memory, { ids: [id] })).toEqual([
      memory.globalPath,
      `${memory.globalPath}-wal`,
      damaged,
    ]);
    reader.close();
  });

  it("takes a project's name with its last frame", () => {
    const memory = open();
    spoolTurn('Hello.', 'Hi.', { cwd: box.folder('zanzibar') });
    const project = resolveProject(box.path('zanzibar'));
    writeToSpool(box.dataDir, {
      kind: 'injection',
      project,
      host: 'codex',
      sessionId: 'only briefed',
      at: 1,
      items: [],
    });
    drain(memory);
    forgetting(memory, { project: box.path('zanzibar') });
    expect(box.filesHolding('zanzibar')).toEqual([]);
  });
});

describe('maintenance', () => {
  it('compacts only old, live, temporary frames that nothing answers or pins', () => {
    const memory = open();
    const old = { timestamp: daysAgo(31) };
    const [gone] = spoolTurn('gone', undefined, old);
    spoolTurn('answered', 'Done.', old);
    spoolTurn('We decided to keep this.', undefined, old);
    spoolTurn('young', undefined, { timestamp: daysAgo(29) });
    const [pinned] = spoolTurn('pinned', undefined, old);
    drain(memory);
    setPinned(memory, pinned.id, true);
    importPrompts(memory, ['imported'], old);

    expect(maintain(memory, { compact: true, retention: true })).toMatchObject({ merged: 1, expired: 0 });
    writeToSpool(box.dataDir, { kind: 'frame', frame: gone });
    expect(stored(memory)).toEqual([
      'answered',
      'Done.',
      'We decided to keep this.',
      'young',
      'pinned',
      'imported',
    ]);
  });

  it('compacts past a long run of prompts that stay, and a hook goes on from where it stopped', () => {
    const memory = open();
    const intake = new Intake(memory, memory.globalPath);
    const say = (type, turn, days) => {
      const event = {
        source: 'codex',
        sessionId: 's',
        cwd: shop(),
        turnId: `${turn}`,
        text: `${type} ${turn}`,
      };
      intake.live(encodeFrame({ type, ...event, timestamp: daysAgo(days) }));
    };
    intake.inBulk(() => {
      for (let turn = 0; turn < 625; turn++) {
        say('prompt', turn, 100 - turn / 100);
        if (turn < 600) say('reply', turn, 50);
      }
    });
    expect(compact(memory, { resume: true })).toBe(25);

    intake.inBulk(() => {
      say('prompt', 'behind', 200);
      say('prompt', 'ahead', 40);
    });
    expect([compact(memory, { resume: true }), compact(memory)]).toEqual([1, 1]);
    expect(stored(memory)).toHaveLength(1200);
  });

  it('applies a retention period to all but pins', () => {
    box.settings({ retention_days: 10 });
    const memory = open();
    const [pinned] = importPrompts(memory, ['pinned', 'Always old.'], { timestamp: daysAgo(11) });
    setPinned(memory, pinned, true);
    spoolTurn('young');
    expect(maintain(memory, { retention: true }).expired).toBe(1);
    expect(stored(memory)).toEqual(['pinned', 'young']);
  });

  it('rebuilds the index', () => {
    const memory = open();
    note(memory, 'Zanzibar.');
    memory.existing()[0].exec('DELETE FROM frame_terms');
    expect([
      found(memory, 'zanzibar'),
      maintain(memory, { reindex: true }).reindexed,
      found(memory, 'zanzibar'),
    ]).toEqual([[], 1, ['Zanzibar.']]);
  });

  it('finds a damaged page, and when asked saves the frames around it, with pins and tombstones', () => {
    const memory = open();
    const texts = Array.from({ length: 300 }, (_, index) => `Frame-${index}. ${'word '.repeat(40)}`.trim());
    const ids = importPrompts(memory, texts);
    setPinned(memory, ids[299], true);
    forgetting(memory, { ids: [ids[0]] });
    memory.close();
    const bytes = readFileSync(memory.globalPath);
    const page = Math.floor(bytes.indexOf('Frame-150.') / 4096) * 4096;
    writeFileSync(memory.globalPath, bytes.fill(0xff, page, page + 4096));

    expect(maintain(memory, { check: true, compact: true })).toMatchObject({ ok: false });
    const { ok, repaired } = maintain(memory, { repair: true });
    expect([ok, readFileSync(repaired[0].backup).equals(bytes)]).toEqual([true, true]);
    expect(repaired[0].recovered).toBeGreaterThan(280);
    expect(memory.require(ids[299]).record.pinned).toBe(true);
    importPrompts(memory, texts);
    expect(stored(memory).sort()).toEqual(texts.slice(1).sort());
  });

  it('does not replace a sound store', () => {
    const memory = open();
    note(memory, 'Sound.');
    expect([maintain(memory, { repair: true }).repaired, box.files(join(box.dataDir, 'backups'))]).toEqual([
      [],
      [],
    ]);
  });
});

it('leaves no copy of a forgotten row, though SQLite had moved it between pages', () => {
  const memory = open();
  const folders = ['a', 'b', 'c'].map((name) => box.folder(name));
  new BulkWriter(memory).write(memory.globalPath, (intake) => {
    for (let n = 0; n < 1500; n++) {
      const text = `${n % 7 < 2 ? 'walrus' : 'seal'} ${n} ${'lorem ipsum '.repeat(1 + ((n * 37) % 60))}`;
      intake.live(
        encodeFrame({
          type: 'prompt',
          source: 'codex',
          sessionId: 's',
          turnId: `${n}`,
          cwd: folders[n % 3],
          text,
        }),
      );
    }
  });
  expect(forget(memory, selectFrames(memory, { match: 'walrus' }))).toEqual([]);
  expect(box.filesHolding('walrus')).toEqual([]);
});
