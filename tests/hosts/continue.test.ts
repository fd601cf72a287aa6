import { join } from 'node:path';
import { expect, it } from 'vitest';
import { box } from '#testing/isolate';
import { builtCommand } from '#testing/sandbox';
import { claudeCode, codex, drive, gemini, hermes, hookLog, opencode, putOnPath } from './drivers';
import { startModel } from './mock-model';
import { openTerminal } from './terminal';

const [PROMPT, REPLY] = ['Add coupons to the basket.', 'Coupons apply before tax now.'];

/** Installs in `to`, and has one turn in `from`. */
async function begin(from, to) {
  const [model, shop] = [await startModel(), box.repo('shop')];
  for (const driver of new Set([from, to])) {
    putOnPath(driver);
    driver.configure?.(model);
  }
  expect(box.command('hive-mind', ['install', to.id, '--no-mcp']).code).toBe(0);
  await to.approve?.(model, shop);
  await drive(from, model, shop, from.ask(PROMPT), [{ say: REPLY }]);
  box.cli(['harvest']);
  const [{ session_id }] = box.cli(['sessions', '--json'], { cwd: shop }).json.sessions;
  return { model, shop, session_id };
}

/** Runs `hive-mind continue` at a terminal, where it starts the host. */
function continueAtTerminal(to, model, shop, args) {
  const program = 'hive-mind';
  const script = `#!/bin/sh\nexec '${process.execPath}' '${builtCommand(program)}' "$@"\n`;
  box.write(join(box.bin, program), script, 0o755);
  model.requests = [];
  return openTerminal({ ...to, program }, model, shop, ['continue', ...args]);
}

const stored = () => box.frames().filter(({ kind }) => kind !== 'title');
const said = () => stored().map(({ host, kind, content }) => [host, kind, content]);

it.each([claudeCode, codex, gemini, opencode])('resumes a session of the real $id', async (host) => {
  const { model, shop, session_id } = await begin(host, host);
  const [, ...args] = box.cli(['continue', session_id, '--json'], { cwd: shop }).json.command;
  const [first, ...rest] = host.ask('Go on.');
  const again = ['exec', 'run'].includes(first)
    ? [first, ...rest.slice(0, -1), ...args, 'Go on.']
    : [...args, first, ...rest];
  expect((await drive(host, model, shop, again, [{ say: 'Done.' }])).request).toContain(REPLY);
});

it('resumes a session of the real hermes', async () => {
  const { model, shop, session_id } = await begin(hermes, hermes);
  model.script = [{ say: 'All is committed.' }];
  const ui = continueAtTerminal(hermes, model, shop, [session_id]);
  await ui.shows(REPLY);
  await ui.shows('❯');
  await ui.say('Go on.');
  await ui.shows('All is committed.');
  // As a turn of its own, and not as something that we injected.
  expect(JSON.parse(model.requests[0]).messages).toContainEqual(
    expect.objectContaining({ role: 'assistant', content: REPLY }),
  );
  await ui.say('/exit');
  await ui.shows('EXITED');
  expect(box.cli(['harvest', '--json']).json).toMatchObject({ added: 0, errors: 0 });
  expect(stored().map(({ content }) => content)).toEqual([PROMPT, REPLY, 'Go on.', 'All is committed.']);
  expect(box.cli(['sessions', '--json'], { cwd: shop }).json.sessions).toMatchObject([{ session_id }]);
});

it.each(
  [
    [codex, claudeCode],
    [claudeCode, codex],
    [claudeCode, gemini],
    [codex, opencode],
  ].map(([from, to]) => ({ from, to })),
)('continues a session of the real $from.id in the real $to.id', async ({ from, to }) => {
  const { model, shop, session_id } = await begin(from, to);
  model.script = [{ say: 'All is committed.' }, { say: 'Shipped.' }];
  const ui = continueAtTerminal(to, model, shop, [session_id, '--in', to.id]);
  if (to === codex) {
    await ui.shows('Use existing model');
    await ui.press('Down', 'Enter');
  }
  await ui.shows('All is committed.');
  expect(model.requests[0]).toContain(REPLY);
  expect(model.requests[0]).toContain('Continue from where that session stopped.');
  await expect.poll(() => said().flat(), { timeout: 15_000, interval: 500 }).toContain('All is committed.');
  await ui.say('Ship it.');
  await ui.shows('Shipped.');
  await expect.poll(() => said().flat(), { timeout: 15_000, interval: 500 }).toContain('Shipped.');
  await ui.say('/exit');
  await ui.shows('EXITED');

  // Neither the hooks nor harvest take the handed-over text for the user's words.
  expect(box.cli(['harvest', '--json']).json).toMatchObject({ added: 0, errors: 0 });
  expect(said()).toEqual([
    [from.id, 'prompt', PROMPT],
    [from.id, 'reply', REPLY],
    [to.id, 'reply', 'All is committed.'],
    [to.id, 'prompt', 'Ship it.'],
    [to.id, 'reply', 'Shipped.'],
  ]);
  expect(hookLog(to.id).filter(({ level }) => level > 30)).toEqual([]);
});
