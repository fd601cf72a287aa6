import { expect, it } from 'vitest';
import { box } from '#testing/isolate';
import { claudeCode, codex, drive, gemini, opencode, putOnPath } from './drivers';
import { startModel } from './mock-model';
import { openTerminal } from './terminal';

const REPLY = 'Coupons apply before tax now.';

it.each(
  [
    [claudeCode, claudeCode],
    [codex, codex],
    [gemini, gemini],
    [opencode, opencode],
    [claudeCode, gemini],
    [codex, opencode],
  ].map(([from, to]) => ({ from, to })),
)('continues a session of the real $from.id in the real $to.id', async ({ from, to }) => {
  const [model, shop] = [await startModel(), box.repo('shop')];
  for (const driver of new Set([from, to])) {
    putOnPath(driver);
    driver.configure?.(model);
  }
  await drive(from, model, shop, from.ask('Add coupons to the basket.'), [{ say: REPLY }]);
  box.cli(['harvest']);
  const [{ session_id }] = box.cli(['sessions', '--json'], { cwd: shop }).json.sessions;
  const [, ...args] = box.cli(['continue', session_id, '--in', to.id, '--json'], { cwd: shop }).json.command;
  if (from === to) {
    const [first, ...rest] = to.ask('Go on.');
    const again = ['exec', 'run'].includes(first)
      ? [first, ...rest.slice(0, -1), ...args, 'Go on.']
      : [...args, first, ...rest];
    expect((await drive(to, model, shop, again, [{ say: 'Done.' }])).request).toContain(REPLY);
  } else {
    model.requests = [];
    model.script = [{ say: 'All is committed.' }];
    const ui = openTerminal(to, model, shop, to === gemini ? ['-m', 'gemini-2.5-flash', ...args] : args);
    await expect.poll(() => model.requests[0], { timeout: 60_000 }).toContain(REPLY);
    await ui.shows('All is committed.');
    await ui.say('/exit');
    await ui.shows('EXITED');
  }
});
