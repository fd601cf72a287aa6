// `learn` on a real llama.cpp server, with a model that is far too small for the job.
import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { expect, it, onTestFinished, vi } from 'vitest';
import { box } from '#testing/isolate';
import { SMALL_MODEL } from '#testing/real-hosts';
import { briefing, CENTS, cli, learned, said, start, useShop } from '../../packages/learn/tests/kit';

useShop();

const SERVER = process.env.HIVE_MIND_LLAMA_SERVER;
/** The tests have a network of their own, so no other program has it. */
const URL = 'http://127.0.0.1:18080';

const ask = (path) => fetch(`${URL}/${path}`).then((response) => response.json());
const learn = (...flags) => start('learn', '--with', URL, '--yes', '--json', ...flags);

it.runIf(SERVER && existsSync(SMALL_MODEL))(
  'stores nothing unquoted, through a timeout, a kill and poor answers',
  async () => {
    const server = spawn(
      SERVER,
      [
        '--model',
        SMALL_MODEL,
        '--port',
        '18080',
        '--ctx-size',
        '8192',
        '--parallel',
        '1',
        '--threads',
        '1',
        '--n-predict',
        '600',
      ],
      { env: box.env, stdio: 'ignore' },
    );
    onTestFinished(() => {
      server.kill('SIGKILL');
    });
    await vi.waitFor(async () => expect(await ask('health')).toEqual({ status: 'ok' }), {
      timeout: 60_000,
      interval: 200,
    });
    said('a', 2, CENTS);

    expect((await learn('--timeout', '1').done).stderr).toContain('no answer within 1 s');
    const killed = learn();
    await vi.waitFor(
      () => expect(box.read('.hive-mind/learn/spent.jsonl').trim().split('\n')).toHaveLength(2),
      { timeout: 60_000 },
    );
    killed.child.kill('SIGKILL');
    await killed.done;
    expect(learned()).toEqual([]);

    const { stderr } = await learn('--timeout', '500').done;
    // It either makes its quotations up, or repeats itself until it is cut off.
    expect(stderr).toMatch(/kept, [1-9]\d* rejected|not valid JSON/);
    for (const { parent, labels } of learned())
      expect(cli('show', parent, '--json').json.content).toContain(labels.quote);
    expect(briefing()).not.toContain('Standing rules');
  },
);
