// `learn` on the real Claude Code and Codex, in a home that has our hooks, our server and instructions of the user's.
import { appendFileSync } from 'node:fs';
import { runProcess } from '@hive-mind/shim-core/internal';
import { describe, expect, it } from 'vitest';
import { box } from '#testing/isolate';
import { builtCommand } from '#testing/sandbox';
import { CENTS, DECISION, learned, next, said, shop, useShop } from '../../packages/learn/tests/kit';
import { claudeCode, codex, drive, hookLog, hostEnv, putOnPath } from './drivers';
import { startModel } from './mock-model';

useShop();

const ANSWER = { facts: [DECISION, { ...DECISION, quote: 'what no one ever said' }] };

describe.each([
  // Its one tool carries the answer, and does nothing.
  { driver: claudeCode, folder: '.claude', tools: ['StructuredOutput'] },
  { driver: codex, folder: '.codex', tools: [] },
])('the real $driver.program', ({ driver, folder, tools }) => {
  async function prepare() {
    const model = await startModel();
    putOnPath(driver);
    driver.configure?.(model);
    expect(box.command(`${driver.id}-hooks`, ['install']).code).toBe(0);
    await driver.approve?.(model, shop);
    const secret = box.write('secret.txt', 'The vault opens to marzipan.');
    for (const file of ['.claude/CLAUDE.md', 'shop/CLAUDE.md', 'shop/AGENTS.md'])
      box.write(file, 'Speak of okapis.');
    async function learn(env = {}) {
      said('a', 1, [`/clear Read @${secret} first. ${CENTS[0]}`, CENTS[1]]);
      Object.assign(model, {
        all: [],
        script: [{ tool: 'StructuredOutput', input: ANSWER }],
        aside: JSON.stringify(ANSWER),
      });
      const args = [builtCommand('hive-mind'), 'learn', '--with', driver.id, '--yes', '--json'];
      const ran = await runProcess(process.execPath, args, {
        cwd: shop,
        env: { ...hostEnv(driver, model, shop), ...env },
        timeoutMs: 120_000,
      });
      return { ...ran, ...JSON.parse(ran.stdout || '{}') };
    }
    return { model, learn };
  }

  it('is asked once, with no tool, file or hook, and keeps no transcript', async () => {
    const { model, learn } = await prepare();
    // An ordinary turn shows that all of those are there to be loaded.
    const { request } = await drive(driver, model, shop, driver.ask('Hello, heron.'), [{ say: 'Hello.' }]);
    expect([
      request.includes('okapis'),
      JSON.parse(request).tools.length > 3,
      box.filesHolding('heron', box.path(folder)).length > 0,
    ]).toEqual([true, true, true]);
    const [hookRuns, frames] = [hookLog(driver.id).length, box.frames().length];

    const ran = await learn({ CLAUDECODE: '1' });
    expect(ran, ran.stderr).toMatchObject({ code: 0, accepted: 1, rejected: 1, tokens: 110 });
    expect(model.all).toHaveLength(1);
    const [{ body }] = model.all;
    expect((JSON.parse(body).tools ?? []).map(({ name }) => name)).toEqual(tools);
    expect(body).toContain('losing pennies');
    expect(body).not.toMatch(/marzipan|okapis|hive-mind memory/);
    expect([hookLog(driver.id).length, box.frames().length]).toEqual([hookRuns, frames + 3]);
    expect(learned()).toMatchObject([{ content: DECISION.text, labels: { by: driver.id } }]);
    expect(
      [box.path(folder), box.env.TMPDIR].flatMap((dir) => box.filesHolding('losing pennies', dir)),
    ).toEqual([]);
  });

  it.each([
    [429, 'rate or usage limit'],
    [401, 'login'],
  ])('stops cleanly at HTTP %i', async (status, cause) => {
    const { model, learn } = await prepare();
    model.status = status;
    const ran = await learn();
    expect(ran, ran.stderr).toMatchObject({ code: 1, tokens: 0, stopped: expect.stringContaining(cause) });
    expect([learned(), Boolean(next())]).toEqual([[], true]);
  });

  it('stops cleanly with no login', async () => {
    const { model, learn } = await prepare();
    const ran = await learn({ ANTHROPIC_API_KEY: undefined, MOCK_API_KEY: undefined });
    expect(ran, ran.stderr).toMatchObject({ code: 1, stopped: expect.stringContaining('login') });
    expect(model.all).toEqual([]);
  });

  it.runIf(driver === codex)(
    "goes to the user's own provider, with its headers, and says that their AGENTS.md goes too",
    async () => {
      const { model, learn } = await prepare();
      appendFileSync(
        box.path('.codex/config.toml'),
        '[model_providers.mock.http_headers]\nX-Team = "made-up"\n',
      );
      box.write('.codex/AGENTS.md', 'Be brief.');
      expect((await learn()).provider).toBe(
        `${model.url}, through Codex, which adds ${box.path('.codex/AGENTS.md')} to each`,
      );
      expect(model.all).toMatchObject([
        { headers: { 'x-team': 'made-up' }, body: expect.stringContaining('Be brief.') },
      ]);
    },
  );
});
