import { expect, test } from 'vitest';
import { box } from '#testing/isolate';
import { daysAgo, shop, spoolTurn } from '../../../core/tests/kit';
import { CENTS, learn, RULE, said } from '../../../learn/tests/kit';
import { press, soon, texts, visit } from './kit';

const HABIT = 'Update the changelog';
const rows = (page, status) => texts(page, `.rows [aria-label=${status}] .passage`);
const opened = (page) => texts(page, '.rule h2');
const listed = () =>
  box
    .cli(['rules', '--all', '--json'], { cwd: shop() })
    .json.rules.map(({ status, text }) => `${status}: ${text}`);

/** A rule, one that it replaced, and a suggestion. */
function history() {
  const say = (days, prompt) =>
    spoolTurn(prompt, 'Done.', { sessionId: `day-${days}`, timestamp: daysAgo(days) });
  say(9, 'Always use Yarn.');
  say(8, 'From now on, use pnpm instead of Yarn.');
  for (const days of [3, 2, 1]) say(days, HABIT);
}

test('Rules lists each by its status, and leads to its sources and to what replaced it', async () => {
  history();
  const page = await visit('/rules');
  await rows(page, 'Active').toEqual(['From now on, use pnpm instead of Yarn.']);
  await rows(page, 'Suggested').toEqual([HABIT]);
  await page.locator('[aria-label=Replaced] .row').click();
  await texts(page, '[aria-label="Replaced by"] li').toEqual([expect.stringContaining('use pnpm')]);

  await page.getByRole('link', { name: 'Typed in 3 sessions' }).click();
  await page.reload();
  await texts(page, '[aria-label=Sources] .host').toEqual(['Codex', 'Codex', 'Codex']);
  await page.locator('[aria-label=Sources] a').first().click();
  await texts(page, '.message[aria-current=true]').toEqual([expect.stringContaining(HABIT)]);
});

test('a rule is added, edited, dismissed and brought back, and the command agrees', async () => {
  spoolTurn('Hello', 'Hi.');
  const page = await visit('/rules');
  await texts(page, '.empty h2').toEqual(['No rules yet']);
  await press(page, 'New rule');
  await page.getByLabel('The rule').fill('  ');
  await press(page, 'Save the rule');
  await texts(page, 'dialog [role=alert]').toEqual([expect.stringContaining('Give the words')]);
  await page.getByLabel('The rule').fill('Ship on Tuesdays.');
  await page.getByLabel('Holds in').selectOption('Every project');
  await press(page, 'Save the rule');
  await opened(page).toEqual(['Ship on Tuesdays.']);
  await texts(page, '.row .badge').toEqual(['Every project']);

  await press(page, 'Edit');
  expect(await page.getByLabel('The rule').inputValue()).toBe('Ship on Tuesdays.');
  await page.getByLabel('The rule').fill('Ship on Mondays.');
  await press(page, 'Save the rule');
  await opened(page).toEqual(['Ship on Mondays.']);
  await press(page, 'Dismiss');
  await rows(page, 'Dismissed').toEqual(['Ship on Mondays.']);
  expect(listed()).toContain('dismissed: Ship on Mondays.');
  await press(page, 'Bring back');
  await rows(page, 'Active').toEqual(['Ship on Mondays.']);
  expect(listed()).toEqual(['active: Ship on Mondays.', 'replaced: Ship on Tuesdays.']);
});

test('a suggestion is found and accepted by the keyboard alone, which keeps its place', async () => {
  history();
  const page = await visit();
  await page.locator('.row').first().waitFor();
  await page.keyboard.press('6');
  await rows(page, 'Suggested').toEqual([HABIT]);
  await page.keyboard.press('j');
  await opened(page).toEqual([HABIT]);
  await page.keyboard.press('ArrowRight');
  await page.keyboard.press('Enter');
  await rows(page, 'Active').toContain(HABIT);
  await texts(page, ':focus').toEqual(['Dismiss']);
  await opened(page).toEqual([HABIT]);
  expect(listed()).toContain(`active: ${HABIT}`);

  await page.keyboard.press('/');
  await page.keyboard.type('yarn');
  await soon(() => page.locator('.row').count()).toBe(2);
});

test('on a phone a suggestion opens, is dismissed, and closes', async () => {
  history();
  const page = await visit('/rules', { viewport: { width: 360, height: 700 }, hasTouch: true });
  await page.locator('[aria-label=Suggested] .row').tap();
  await page.getByRole('button', { name: 'Dismiss' }).tap();
  await texts(page, '.rule .badge').toEqual(['Dismissed']);
  expect(await page.locator('.rule').evaluate((rule) => rule.scrollWidth <= rule.clientWidth)).toBe(true);
  await page.locator('.back').tap();
  await page.locator('[aria-label=Dismissed] .row').waitFor();
});

test("a learned rule is marked as a model's until it is accepted, and leads to the words that it quotes", async () => {
  said('a', 1, CENTS, { cwd: shop() });
  learn(RULE);
  const page = await visit('/rules');
  await texts(page, '.row .badge').toEqual(['Learned by a model']);
  await press(page, 'Accept');
  await rows(page, 'Active').toEqual([RULE.text]);
  await texts(page, '.row .badge').toEqual([]);
  await page.locator('[aria-label=Sources] a').click();
  await texts(page, '.message[aria-current=true]').toEqual([expect.stringContaining(RULE.quote)]);
  await texts(page, '.message.note').toEqual([
    expect.stringMatching(/Learned by a model.*without mocks.*From.*I want the real/s),
  ]);
});

test('a trigger is previewed, set and removed, and the command agrees', async () => {
  box.cli(['rules', 'add', 'Use pnpm here.'], { cwd: shop() });
  const trigger = () => box.cli(['rules', '--json'], { cwd: shop() }).json.rules[0].trigger;
  const page = await visit('/rules');
  await press(page, 'Add a trigger');
  await press(page, 'Preview');
  await texts(page, 'dialog [role=alert]').toEqual([expect.stringContaining('needs a command')]);
  await page.getByLabel('A command that begins with').fill('npm install');
  await page.getByLabel('How often').selectOption('Every time');
  await press(page, 'Preview');
  await texts(page, 'dialog p').toContainEqual(expect.stringContaining('would have fired 0 times'));
  expect(trigger()).toBe(null);
  await press(page, 'Set the trigger');
  await texts(page, '[aria-label=Trigger] code').toEqual(['npm install']);
  expect(trigger()).toEqual({ command: 'npm install', block: true, fired: 0 });

  await press(page, 'Remove');
  await press(page, 'Remove the trigger');
  await texts(page, '[aria-label=Trigger] code').toEqual([]);
  expect(trigger()).toBe(null);
});
