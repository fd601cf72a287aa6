import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { correct } from '@hive-mind/core';
import { SAVED_BY_AGENT } from '@hive-mind/shim-core/internal';
import { expect, test } from 'vitest';
import { builtCommand, OUTER_ENV } from '#testing/sandbox';
import { below, pick, seededRandom } from '../../../../scripts/bench/random';
import { NOTHING, settle, useServer } from './kit';

const server = useServer();
const SEED = Number(OUTER_ENV.HIVE_MIND_TEST_SEED ?? 1);
const ROUNDS = 14;

const connected = async () =>
  (await server.query("SELECT FROM pg_stat_activity WHERE application_name = 'hive-mind'")).length;

const pinsOn = (machine) =>
  machine.with((memory) =>
    memory
      .existing()
      .flatMap((store) => store.all('SELECT id, pinned, pinned_at FROM frames WHERE pinned_at')),
  );

function startSync(machine) {
  const child = spawn(process.execPath, [builtCommand('hive-mind-cli'), 'sync'], {
    env: machine.env,
    cwd: machine.home,
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  let stderr = '';
  child.stderr.on('data', (text) => {
    stderr += text;
  });
  return { child, ended: once(child, 'close').then(([code, signal]) => ({ code, signal, stderr })) };
}

test.each([SEED, SEED + 1])(
  'three stores converge under saves, forgets, kills and server crashes (seed %i)',
  async (seed) => {
    const random = seededRandom(seed);
    const names = ['a', 'b', 'c'];
    const machines = await server.machines(...names);
    // What the user did, kept apart from anything that sync says.
    const texts = new Map();
    const pins = new Map();
    const forgotten = new Map();
    let words = 0;
    // No id has a u or an l, so such a word is in a file only as text.
    const fresh = () => `Fact quill${++words}u holds.`;
    const save = (text, write) => texts.set(write(text), text);
    // A correction takes over a pin, and gives it back when it is forgotten.
    const movingPins = (machine, action) => {
      const before = new Map(pinsOn(machine).map(({ id, pinned_at }) => [id, pinned_at]));
      action();
      for (const { id, pinned, pinned_at } of pinsOn(machine))
        if (pinned_at !== before.get(id)) pins.set(id, pinned === 1);
    };

    const actions = [
      (machine) => save(fresh(), (text) => machine.note(text, { personal: random() < 0.3 })),
      // Other machines' agents may save these words too, or the user may have forgotten them.
      (machine) => save(`Shared lull${below(random, 8)}u.`, (text) => machine.note(text, SAVED_BY_AGENT)),
      (machine, name) => {
        const turnId = `${name}${below(random, 3)}`;
        save(fresh(), (text) => machine.say('reply', text, { turnId }));
      },
      (machine) => {
        for (let n = below(random, 250); n > 0; n--) save(fresh(), (text) => machine.say('prompt', text));
      },
      (machine, _, held) => {
        movingPins(machine, () => machine.forget(held.id));
        forgotten.set(held.id, held.content);
      },
      (machine, _, held) => {
        const pinned = machine.records().filter((record) => record.pinned);
        const { id, pinned: was } = pinned.length > 2 ? pick(random, pinned) : held;
        machine.pin(id, !was);
        pins.set(id, !was);
      },
      (machine, _, held) =>
        movingPins(machine, () =>
          save(fresh(), (text) => machine.with((memory) => correct(memory, held.id, text, 'cli')).id),
        ),
    ];

    // The user saves and forgets these over and over, on any machine, so they have one id after another.
    const isWanted = new Map();
    const changeMind = (machine) => {
      const text = `Again mull${below(random, 4)}u.`;
      const held = machine.records().filter(({ content }) => content === text);
      isWanted.set(text, held.length === 0 || random() < 0.5);
      if (isWanted.get(text)) machine.remember(text);
      else for (const { id } of held) machine.forget(id);
    };
    const steady = (machine) => machine.records().filter(({ content }) => !isWanted.has(content));

    const outcomes = [];
    for (let round = 0; round < ROUNDS; round++) {
      for (let step = 0; step < 12; step++) {
        const index = below(random, machines.length);
        const records = steady(machines[index]);
        // Half of the time not a prompt, so that two machines often act on one frame.
        const few = random() < 0.5 ? records.filter(({ role }) => role !== 'user') : records;
        const held = pick(random, few);
        pick(random, held ? actions : actions.slice(0, 4))(machines[index], names[index], held);
      }
      for (let step = 0; step < 3; step++) changeMind(pick(random, machines));
      // The first trouble is due once a sync is really at work, however slow the machine.
      const runs = machines.filter(() => random() < 0.8).map(startSync);
      const troubles = runs.map(() => [random(), below(random, 200)]);
      const crashes = round % 4 === 2;
      while (runs.some(({ child }) => child.exitCode === null) && (await connected()) === 0) await sleep(5);
      const kills = runs.map(async ({ child }, index) => {
        await sleep(troubles[index][1]);
        if (!crashes && troubles[index][0] < 0.6) child.kill('SIGKILL');
      });
      if (crashes) await server.cluster.stop();
      outcomes.push(...(await Promise.all(runs.map(({ ended }) => ended))));
      await Promise.all(kills);
      if (crashes) await server.cluster.start();
    }
    expect(outcomes.filter(({ signal }) => signal).length).toBeGreaterThan(0);
    expect(outcomes.filter(({ code }) => code === 1).length).toBeGreaterThan(0);
    expect(outcomes.filter(({ code, stderr }) => code && !stderr.includes('postgres://'))).toEqual([]);

    await settle(...machines);
    // A machine that has only now heard of a forget repeats its later save, which the others have yet to hear of.
    for (const machine of machines) await machine.sync();
    const expected = [...texts]
      .filter(([id]) => !forgotten.has(id))
      .map(([id, text]) => `${id} ${pins.get(id) ?? false} ${text}`);
    const dump = server.dump();
    expect(forgotten.size).toBeGreaterThan(5);
    for (const machine of machines) {
      expect(
        steady(machine)
          .map(({ id, pinned, content }) => `${id} ${pinned} ${content}`)
          .sort(),
      ).toEqual(expected.sort());
      expect(machine.texts()).toEqual(machines[0].texts());
      for (const [text, wanted] of isWanted) if (wanted) expect(machine.texts()).toContain(text);
      expect(await machine.sync()).toMatchObject({
        pushed: NOTHING,
        pulled: NOTHING,
        skipped: 0,
        restored: false,
      });
      expect(machine.cli(['maintenance', '--check']).code).toBe(0);
    }
    for (const [word] of [...forgotten.values()].map((text) => /\w+\d+u/.exec(text))) {
      expect(dump.includes(word), word).toBe(false);
      expect(machines.flatMap((machine) => machine.filesHolding(word))).toEqual([]);
    }
  },
);
