import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { box } from '#testing/isolate';
import { REPO } from '#testing/sandbox';
import { writeMarketplace } from '../../packages/claude-code-hooks/src/marketplace';
import { CENTS, RULE, said } from '../../packages/learn/tests/kit';
import { claudeCode, drive, hookLog, putOnPath } from './drivers';
import { startModel } from './mock-model';

const DECISION = 'We decided to store cart totals as integer cents.';
const tool = (name: string) => `mcp__plugin_hive-mind_hive-mind__${name}`;
const times = (text: string, part: string) => text.split(part).length - 1;

async function installPlugin() {
  const model = await startModel({ thinkingMs: 500 });
  const shop = box.repo('shop');
  const claude = (...args: string[]) => drive(claudeCode, model, shop, args);
  const ask = (prompt, ...script) => drive(claudeCode, model, shop, claudeCode.ask(prompt), script);
  putOnPath(claudeCode);
  const marketplace = box.path("Ann's market place");
  writeMarketplace(join(REPO, 'packages/claude-code-hooks/dist'), marketplace);
  await claude('plugin', 'marketplace', 'add', marketplace);
  await claude('plugin', 'install', 'hive-mind@hive-mind');
  return { model, shop, marketplace, claude, ask };
}

it('validates, and remembers across two sessions with nothing else installed', async () => {
  const { model, shop, marketplace, claude, ask } = await installPlugin();
  for (const folder of [marketplace, join(marketplace, 'plugins/hive-mind')])
    expect((await claude('plugin', 'validate', folder)).stdout).toMatch(/Validation passed\s*$/);

  await ask(DECISION, ...claudeCode.work(shop), { say: 'Totals go through toCents() now.' });
  const [prompt, reply] = box.frames();
  expect(reply).toMatchObject({ parent: prompt.id, files: ['cart.js'] });
  const { request } = await ask('Hello.', { say: 'Hello.' });
  expect(request).toContain(DECISION);
  // The command that the briefing names.
  expect(request).toContain('~/.hive-mind/bin/hive-mind-cli show');
  expect(box.run(box.path('.hive-mind/bin/hive-mind-cli'), ['show', prompt.id]).stdout).toContain(DECISION);

  // Each command brings the permission for its tool.
  const note = 'Refunds are approved in the quokka queue.';
  const save = { tool: tool('save_memory'), input: { content: note } };
  expect((await ask(`/remember ${note}`, save, { say: 'Saved.' })).request).toContain('Save the note below');
  expect(box.frames()).toContainEqual(expect.objectContaining({ role: 'note', content: note }));
  expect((await ask('/save', { say: 'Nothing new.' })).request).toContain('what a later session would need');
  const recall = { tool: tool('recall_memory'), input: { query: 'refunds' } };
  expect((await ask('/hive-mind refunds', recall, { say: 'There.' })).request).toContain(
    'the question below',
  );
  const results = JSON.parse(model.requests[1])
    .messages.flatMap(({ content }) => content)
    .filter(({ type }) => type === 'tool_result');
  expect(JSON.stringify(results)).toContain('quokka queue');
  expect(hookLog('claude-code').filter((line) => line.level > 30)).toEqual([]);
});

it('learns through /learn, which brings the permission for its tools', async () => {
  const { model, shop, ask } = await installPlugin();
  said('earlier', 1, CENTS, { cwd: shop });
  await ask('/learn', { tool: tool('learn_next'), input: {} }, { say: 'Read.' });
  const [, job] = /job\\":\\"(\w+)/.exec(model.requests[1]);
  expect(model.requests[1]).toContain('losing pennies');
  await ask('/learn', { tool: tool('learn_submit'), input: { job, facts: [RULE] } }, { say: 'Learned.' });
  expect((await ask('Hello.', { say: 'Hello.' })).request).toContain(`learned by a model: ${RULE.text}`);
});

it.each([
  ['--no-warm', 4],
  ['--warm', 5],
])(
  'stores and injects once beside install %s, and takes over when that is gone',
  async (flag, installsRuns) => {
    const { shop, ask } = await installPlugin();
    expect(box.command('claude-code-hooks', ['install', flag]).code).toBe(0);
    box.cli(['remember', DECISION], { cwd: shop });
    box.cli(['remember', '--importance', 'temporary', 'Refunds are approved in the quokka queue.'], {
      cwd: shop,
    });

    async function expectOneOfEach(sessions: number, runs: number) {
      const { request } = await ask('Where are refunds approved?', { say: 'There.' });
      expect([times(request, DECISION), times(request, 'quokka queue')]).toEqual([1, 1]);
      expect(hookLog('claude-code')).toHaveLength(runs);
      expect(box.frames()).toHaveLength(2 + 2 * sessions);
    }
    await expectOneOfEach(1, installsRuns);
    // As on a machine that has only been given the settings.
    for (const folder of ['runtime', 'bin']) rmSync(join(box.dataDir, folder), { recursive: true });
    await expectOneOfEach(2, installsRuns + 4);
    // Claude Code reports a warm hook whose server is gone.
    const complaints = box.filesHolding('blocking_error', box.path('.claude/projects'));
    expect(complaints).toHaveLength(flag === '--warm' ? 1 : 0);
  },
);
