import { expect, it } from 'vitest';
import { box } from '#testing/isolate';
import { claudeCode, codex, drive, gemini, opencode, putOnPath } from './drivers';
import { startModel } from './mock-model';

const input = { query: 'walrus' };
const CLAUDE_TOOL = 'mcp__hive-mind__recall_memory';

it.each([
  { driver: claudeCode, call: { tool: CLAUDE_TOOL }, allowed: [CLAUDE_TOOL] },
  { driver: codex, call: { namespace: 'mcp__hive_mind', tool: 'recall_memory' } },
  { driver: gemini, call: { tool: 'mcp_hive-mind_recall_memory' } },
  { driver: opencode, call: { tool: 'hive-mind_recall_memory' } },
])('has the real $driver.id read what install wrote, and recall', async ({ driver, call, allowed = [] }) => {
  const [model, shop] = [await startModel(), box.repo('shop')];
  putOnPath(driver);
  driver.configure?.(model);
  expect(box.command('hive-mind', ['install', driver.id, '--instructions'])).toMatchObject({ code: 0 });
  await driver.approve?.(model, shop);
  // So what the model hears can only have come through the server.
  box.cli(['config', 'set', 'inject', 'false']);
  box.cli(['remember', 'The walrus listens on port 9123.'], { cwd: shop });
  box.cli(['remember', 'The walrus listens on port 7456.'], { cwd: box.repo('other') });

  const steps = [{ ...call, input }, { say: 'Done.' }];
  const { request } = await drive(driver, model, shop, [...driver.ask('Which port?'), ...allowed], steps);
  expect(request).toContain('Never pretend to remember');
  expect(request).not.toContain('port 9123');
  expect(model.requests.at(-1)).toContain('port 9123');
  expect(model.requests.at(-1)).not.toContain('port 7456');
});
