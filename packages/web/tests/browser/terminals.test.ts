import { expect, test } from 'vitest';
import { box } from '#testing/isolate';
import { cli, fileSoon, recorder, screenOf, terminal } from '../../../../tests/terminals/kit';
import { press, soon, texts, visit } from './kit';

const PHONE = { viewport: { width: 390, height: 800 }, isMobile: true, hasTouch: true };
const open = (options = {}) => visit('/terminals', options, ['--terminals']);
const rows = (page) => soon(() => page.locator('.tile:visible .xterm-rows').first().innerText());
const sizeOf = (name) =>
  box.run('tmux', ['-S', terminal(name).pane.socket, 'display-message', '-p', '#{pane_width}']).stdout.trim();

test('it says how to turn terminals on', async () => {
  await texts(await visit('/terminals'), '.empty .command').toContain('hive-mind web --terminals');
});

test('a terminal has colour and scrollback, takes keys and a paste, follows the window, and reconnects', async () => {
  recorder('agent');
  cli('peer', 'start', 'a', '--', 'sh', '-c', `seq 200; printf '\\033[31mred\\033[0m\\n'; exec agent`);
  const page = await open();
  await texts(page, '.xterm-fg-1').toEqual(['red']);
  await page.locator('.glass').click();
  await page.keyboard.type('1 j/k\n');
  await fileSoon('typed').toBe('1 j/k\n');
  await page.locator('.tile textarea').evaluate((field) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData('text/plain', 'two\nlines\n');
    field.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true }));
  });
  await fileSoon('typed').toBe('1 j/k\ntwo\nlines\n');

  const wide = Number(sizeOf('a'));
  await page.setViewportSize({ width: 900, height: 700 });
  await soon(() => Number(sizeOf('a'))).toBeLessThan(wide - 20);
  box.run('tmux', ['-S', terminal('a').pane.socket, 'detach-client', '-s', 'main']);
  await page.getByText('Reconnecting').waitFor();
  cli('inject', 'a', 'meanwhile');
  await rows(page).toContain('meanwhile');
  for (let turn = 0; turn < 8; turn++) await page.keyboard.press('Shift+PageUp');
  await rows(page).toMatch(/^1\n2\n/);
  await page.keyboard.press('Control+\\');
  expect(await page.evaluate(() => document.activeElement.textContent)).toBe('a');
});

test("a program's questions to the terminal are answered once", async () => {
  cli('peer', 'start', 'a', '--', 'sh', '-c', `echo ready; read x; printf '\\033[6n\\033[c'; cat`);
  const page = await open();
  await rows(page).toContain('ready');
  await page.locator('.tile textarea').press('Enter');
  await rows(page).toContain('R^[');
  await page.keyboard.type('end');
  await soon(() => screenOf('a')).toContain('end');
  expect(screenOf('a').match(/\^\[\[\d+;1R/g)).toHaveLength(1);
});

test('a peer is started and stopped, and several are shown at once', async () => {
  recorder('codex');
  cli('peer', 'start', 'a', '--', 'cat');
  const page = await open();
  await press(page, 'Start a peer');
  await page.getByLabel('Agent').selectOption('codex');
  await press(page, 'Start');
  await texts(page, '.tile:visible .host').toEqual(['codex-a']);
  await rows(page).toContain('recording');
  await page.getByRole('link', { name: 'All' }).click();
  await texts(page, '.tile:visible .host').toEqual(['a', 'codex-a']);
  await press(page.getByRole('region', { name: 'codex-a' }), 'Stop');
  await press(page, 'Stop it');
  await texts(page, '.tile .host').toEqual(['a']);
});

test('a phone has Esc, Tab, Ctrl and the arrows', async () => {
  cli('peer', 'start', 'a', '--', 'sh', '-c', 'stty raw -echo; echo ready; cat >~/keys');
  const page = await open(PHONE);
  await rows(page).toContain('ready');
  for (const name of ['Esc', 'Tab', 'Up', 'Left', 'Ctrl'])
    await page.getByRole('button', { name, exact: true }).tap();
  await page.keyboard.type('cc');
  await fileSoon('keys').toBe('\x1b\t\x1b[A\x1b[D\x03c');
  await soon(() => Number(sizeOf('a'))).toBeLessThan(60);
});
