import {
  compact,
  correct,
  Intake,
  identityNotes,
  judgeRules,
  listRules,
  maintain,
  nameAndText,
  newcomer,
  Reading,
  serve,
  storeDetails,
  storePassages,
} from '@hive-mind/core';
import { clearNotes, saveNamedNote } from '@hive-mind/kit/tools';
import {
  encodeFrame,
  encodeNote,
  PERSONAL,
  PrivateWords,
  resolveProject,
  sealDetails,
} from '@hive-mind/shim-core/internal';
import { expect, test } from 'vitest';
import { folderAt } from '#testing/memory';
import { daysAgo, NOTHING, SHOP, settle, useServer } from './kit';

const server = useServer();

test('a turn reaches the same project at another path, whole, and says where it came from', async () => {
  const [laptop, desktop] = await server.machines('laptop', 'desktop');
  const turn = { turnId: 't1', hostVersion: '1.2' };
  const prompt = laptop.say('prompt', 'Which queue do we use for invoices?', turn);
  const reply = laptop.say('reply', 'We decided to use RabbitMQ for invoices.', {
    ...turn,
    files: [`${laptop.shop}/src/queue.ts`],
    commands: ['npm test'],
  });
  expect((await laptop.sync()).pushed).toEqual({ ...NOTHING, frames: 2 });
  expect((await desktop.sync()).pulled).toEqual({ ...NOTHING, frames: 2 });

  const { cwd, project_root, ...sent } = laptop.record(reply);
  expect(sent).toMatchObject({
    project: SHOP,
    parent: prompt,
    files: ['src/queue.ts'],
    branch: 'main',
    machine: undefined,
  });
  expect(desktop.record(reply)).toEqual({ ...sent, machine: 'laptop', labels: { machine: 'laptop' } });
  expect(server.dump()).not.toContain(laptop.home);

  const audience = newcomer(resolveProject(desktop.shop));
  expect(serve(folderAt(desktop.dataDir), { op: 'brief', audience, maxBytes: 6000 }).text).toContain(
    `codex@laptop ${reply}]`,
  );
  for (const machine of [laptop, desktop])
    expect(await machine.sync()).toMatchObject({ pushed: NOTHING, pulled: NOTHING, skipped: 0 });
});

test('the first clone takes over the memory that came before it', async () => {
  const [laptop, desktop] = await server.machines('laptop', 'desktop');
  const id = laptop.note('Prices are in cents.');
  await settle(laptop, desktop);
  desktop.note('Dates are in UTC.');
  expect(desktop.record(id).project_root).toBe(desktop.shop);
});

test('a reply that is updated, and pinned elsewhere meanwhile, ends with both changes', async () => {
  const [laptop, desktop] = await server.machines('laptop', 'desktop');
  const turn = { turnId: 't1', timestamp: daysAgo(1) };
  const id = laptop.say('reply', 'The walrus fix is half done.', turn);
  await settle(laptop, desktop);
  desktop.pin(id);
  laptop.say('reply', 'The narwhal fix is done.', { ...turn, files: ['a.ts'] });
  await settle(desktop, laptop);
  for (const machine of [laptop, desktop])
    expect(machine.record(id)).toMatchObject({
      content: 'The narwhal fix is done.',
      pinned: true,
      files: ['a.ts'],
    });
  expect(server.dump()).not.toContain('walrus');
  const hits = (word) => desktop.cli(['recall', word, '--json'], { cwd: desktop.shop }).json.hits.length;
  expect([hits('narwhal'), hits('walrus')]).toEqual([1, 0]);
});

test('the later of a pin and an unpin holds, whichever is synced first, even against a clock that is ahead', async () => {
  const [laptop, desktop] = await server.machines('laptop', 'desktop');
  const id = laptop.note('Deploy on Tuesdays.');
  laptop.pin(id);
  await settle(laptop, desktop);
  expect(desktop.record(id).pinned).toBe(true);

  laptop.pin(id, false);
  desktop.pin(id, false);
  desktop.pin(id, true);
  await settle(desktop, laptop);
  expect(laptop.record(id).pinned).toBe(true);

  await server.query('UPDATE hive_mind.head SET seq = seq + 1');
  await server.query(
    'UPDATE hive_mind.entries SET pinned_at = pinned_at + 86400000, seq = (SELECT seq FROM hive_mind.head)',
  );
  await settle(laptop, desktop);
  desktop.pin(id, false);
  expect((await desktop.sync()).pushed).toEqual({ ...NOTHING, pins: 1 });
  expect((await laptop.sync()).pulled).toEqual({ ...NOTHING, pins: 1 });
  expect(laptop.record(id).pinned).toBe(false);
});

test('a correction takes the place and the pin of what it corrects, and a change of importance travels', async () => {
  const [laptop, desktop] = await server.machines('laptop', 'desktop');
  const [id, other] = [laptop.note('The API listens on port 8080.'), laptop.note('Tabs.')];
  laptop.pin(id);
  await settle(laptop, desktop);
  const fixed = desktop.with((memory) => correct(memory, id, 'The API listens on port 9090.', 'cli')).id;
  desktop.note('Tabs.', { importance: 'critical' });
  await settle(desktop, laptop);
  expect(laptop.record(fixed)).toMatchObject({
    frame_type: 'B',
    parent: id,
    pinned: true,
    machine: 'desktop',
  });
  expect(laptop.record(id).pinned).toBe(false);
  expect(laptop.record(other)).toMatchObject({ importance: 'critical', machine: undefined });
});

test('a rule that is dismissed or accepted is so everywhere', async () => {
  const [laptop, desktop] = await server.machines('laptop', 'desktop');
  const id = laptop.say('prompt', 'Never commit to main.', { turnId: 't1' });
  await settle(laptop, desktop);
  for (const [here, there, status] of [
    [desktop, laptop, 'dismissed'],
    [laptop, desktop, 'active'],
  ]) {
    here.with((memory) => judgeRules(memory, resolveProject(here.shop), [id], status, 'cli'));
    await settle(here, there);
    const rules = there.with((memory) => listRules(memory.viewsOf(resolveProject(there.shop))));
    expect(rules).toMatchObject([{ id, status }]);
  }
});

test('a field of the identity that is cleared is cleared everywhere', async () => {
  const [laptop, desktop] = await server.machines('laptop', 'desktop');
  const field = { kind: 'identity', source: 'codex', project: { key: PERSONAL } };
  laptop.with((memory) => saveNamedNote(memory, { ...field, name: 'name', text: 'Sam' }));
  const { id } = laptop.with((memory) => saveNamedNote(memory, { ...field, name: 'role', text: 'tester' }));
  await settle(laptop, desktop);
  desktop.with((memory) => clearNotes(memory, [id]));
  await settle(desktop, laptop);
  expect(laptop.with((memory) => identityNotes(memory.allViews()).map(nameAndText))).toEqual([
    ['name', 'Sam'],
  ]);
});

test("retention ends a machine's own frames everywhere, and others' only for itself; a pin saves one", async () => {
  const [laptop, desktop] = await server.machines('laptop', 'desktop');
  const old = { timestamp: daysAgo(100) };
  laptop.say('reply', 'Old, from the laptop.', old);
  const kept = laptop.say('reply', 'Old, and pinned on the desktop.', old);
  desktop.say('reply', 'Old, from the desktop.', old);
  await settle(laptop, desktop);
  desktop.pin(kept);
  laptop.set({ retention_days: 30 });
  expect(laptop.with((memory) => maintain(memory, { retention: true })).expired).toBe(3);
  await settle(laptop, desktop);
  expect(desktop.texts()).toEqual(['Old, and pinned on the desktop.', 'Old, from the desktop.']);
  expect(laptop.texts()).toEqual(['Old, and pinned on the desktop.']);
  expect(laptop.record(kept).pinned).toBe(true);
  expect(server.dump()).not.toContain('from the laptop');

  desktop.say('reply', 'Old, and imported late.', old);
  await settle(desktop, laptop);
  expect(laptop.texts()).toHaveLength(1);
  laptop.set({ retention_days: undefined });
  await laptop.sync();
  expect(laptop.texts()).toContain('Old, and imported late.');
});

test('a prompt that is compacted where it was typed goes everywhere', async () => {
  const [laptop, desktop] = await server.machines('laptop', 'desktop');
  laptop.say('prompt', 'hm', { timestamp: daysAgo(40) });
  await settle(laptop, desktop);
  expect([desktop.with(compact), laptop.with(compact)]).toEqual([0, 1]);
  await settle(laptop, desktop);
  expect(desktop.texts()).toEqual([]);
});

const inIntake = (machine, work) =>
  machine.with((memory) => {
    const intake = new Intake(memory, memory.globalPath);
    return intake.inBulk(() => work(intake));
  });

test("a turn's failure, and the mark that it was rewound, reach the other machine", async () => {
  const [laptop, desktop] = await server.machines('laptop', 'desktop');
  const turn = { source: 'codex', sessionId: 'one', turnId: 't1', cwd: laptop.shop };
  const tell = (details) =>
    inIntake(laptop, (intake) => {
      const sealing = {
        project: resolveProject(laptop.shop),
        origin: 'hook',
        hidden: new PrivateWords(),
        settings: intake.memory.settings,
      };
      storeDetails(intake, sealDetails({ type: 'details', ...turn, asides: [], ...details }, sealing));
    });
  const arrived = () =>
    desktop
      .records()
      .map(({ kind, turn, undone }) => [kind, turn, Boolean(undone)])
      .sort();
  const prompt = laptop.say('prompt', 'We decided to use Cassandra.', turn);
  laptop.say('reply', 'Cassandra it is.', turn);
  tell({ asides: [{ kind: 'failure', text: 'cqlsh: connection refused' }] });
  await settle(laptop, desktop);
  expect(arrived()).toEqual(['failure', 'prompt', 'reply'].map((kind) => [kind, prompt, false]));

  tell({ verdict: 'undone' });
  await settle(laptop, desktop);
  expect(arrived()).toEqual(['failure', 'prompt', 'reply'].map((kind) => [kind, prompt, true]));
});

function ingest(machine, ...texts) {
  const passage = (text) => {
    const frame = encodeNote({
      kind: 'passage',
      origin: 'harvest',
      author: 'unknown',
      text,
      source: 'document',
      project: resolveProject(machine.shop),
    });
    return {
      ...frame,
      scope: 'https://example.com/guide',
      metadata: { ...frame.metadata, timestamp_iso: daysAgo(0) },
    };
  };
  return inIntake(machine, (intake) => storePassages(intake, texts.map(passage)));
}

test('a passage leaves with its document, and comes back with it', async () => {
  const [laptop, desktop] = await server.machines('laptop', 'desktop');
  for (const [author, texts] of [
    [laptop, ['One.', 'Two.']],
    [laptop, ['One.', 'Three.']],
    [desktop, ['One.', 'Two.']],
  ]) {
    ingest(author, ...texts);
    await settle(laptop, desktop);
    expect([laptop.texts(), desktop.texts()]).toEqual([texts, texts]);
  }
});

test('a forgotten paragraph stays out of an edited document, on a machine that never had it', async () => {
  const [laptop, desktop] = await server.machines('laptop', 'desktop');
  const [{ id }] = ingest(laptop, 'The walrus paragraph.');
  await laptop.sync();
  laptop.forget(id);
  await settle(laptop, desktop);
  ingest(desktop, 'A new start.\n\nThe walrus paragraph.');
  expect(desktop.texts()).toEqual(['A new start.']);
});

const unnamed = { source: 'gemini', sessionId: 'g', turnId: undefined };

/** Reads a copy of a transcript that has no turn ids. */
function harvest(machine, ...texts) {
  const reading = new Reading();
  const frames = texts.map((text) =>
    encodeFrame({ type: 'prompt', text, cwd: machine.shop, timestamp: daysAgo(1), ...unnamed }),
  );
  return inIntake(machine, (intake) => frames.map((frame) => intake.fromHistory(frame, reading).outcome));
}

test('a turn that is known by its text is not imported again elsewhere, nor once it is forgotten', async () => {
  const [laptop, desktop] = await server.machines('laptop', 'desktop');
  laptop.say('prompt', 'go on', unnamed);
  const secret = laptop.say('prompt', 'the walrus plan', unnamed);
  await laptop.sync();
  laptop.forget(secret);
  await settle(laptop, desktop);
  expect(harvest(desktop, 'go on', 'the walrus plan', 'go on')).toEqual(['duplicate', 'removed', 'added']);
});

test.each(['live', 'imported'])(
  'a turn that one machine captured and another imported is kept once (%s first)',
  async (first) => {
    const [laptop, desktop, box] = await server.machines('laptop', 'desktop', 'box');
    const id = laptop.say('prompt', 'go on', unnamed);
    harvest(desktop, 'go on', 'go on');
    await settle(...(first === 'live' ? [laptop, box, desktop] : [desktop, box, laptop]));
    for (const machine of [laptop, desktop, box]) {
      expect(machine.texts()).toEqual(['go on', 'go on']);
      expect(machine.record(id)).toBeDefined();
    }
    expect(harvest(desktop, 'go on', 'go on', 'go on')).toEqual(['duplicate', 'duplicate', 'added']);
  },
);

test('any text arrives as it was stored', async () => {
  const [laptop, desktop] = await server.machines('laptop', 'desktop');
  laptop.note(`'); DROP TABLE hive_mind.entries; -- "{a,b}" \\u0000 \\ $1`);
  laptop.note('nul\0 half \ud83d 日本語 🐝');
  laptop.say('reply', `${'長い文 '.repeat(20_000)}`, {
    sessionId: 'half \udc00',
    commands: ['echo \0\ud83d'],
  });
  await settle(laptop, desktop);
  expect(laptop.texts()).toHaveLength(3);
  expect(desktop.texts()).toEqual(laptop.texts());
});
