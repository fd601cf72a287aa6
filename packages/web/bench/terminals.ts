// Measures the console's terminals in Chromium, on Linux: a key's echo, the cost of idle ones, and a flood. Exits 1 on a miss.
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'playwright-core';
import { quantile } from '../../../scripts/bench/measure.js';
import { Sandbox } from '../../../scripts/testing/sandbox.js';
import { endServersOf, putTmuxOnPath, socketsOf } from '../../../scripts/testing/tmux.js';
import { launchChromium } from '../tests/chromium.js';

/** The flood ends before the console would hang up on a page that does not answer. */
const [TERMINALS, KEYS, IDLE_SECONDS, FLOOD_SECONDS] = [8, 200, 30, 12];
const TICKS_PER_SECOND = 100;

const box = new Sandbox();
const cwd = box.repo('shop');
const cli = (...args: string[]) => box.cli(args, { cwd });
const stat = (pid: number) =>
  readFileSync(`/proc/${pid}/stat`, 'utf8').replace(/.*\) /, '').split(' ').map(Number);
const sum = (values: number[]) => values.reduce((a, b) => a + b, 0);

function report(line: string, isMet: boolean): void {
  console.log(`${line}${isMet ? '' : '  MISS'}`);
  if (!isMet) process.exitCode = 1;
}

/** The console, its tmux clients, and the tmux servers. */
function processesOf(pid: number): number[] {
  const clients = readdirSync(`/proc/${pid}/task`).flatMap((task) =>
    readFileSync(`/proc/${pid}/task/${task}/children`, 'utf8').split(' '),
  );
  const servers = socketsOf(box).map(
    (socket) => box.run('tmux', ['-S', socket, 'display-message', '-p', '#{pid}']).stdout,
  );
  return [pid, ...[...clients, ...servers].map(Number).filter(Boolean)];
}

/** With that of the children that they have waited for. */
const cpuSeconds = (pids: number[]) => sum(pids.flatMap((pid) => stat(pid).slice(11, 15))) / TICKS_PER_SECOND;
const residentMb = (pids: number[]) =>
  sum(pids.map((pid) => Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]))) /
  1000;

/** From the key's event in the page to the change of the page's text. */
async function timeEchoes(page: Page): Promise<number[]> {
  await page.locator('.tile textarea').first().focus();
  await page.evaluate(`{
    window.echoes = [];
    let pressed;
    addEventListener('keydown', () => { pressed = performance.now(); }, true);
    const rows = document.querySelector('.xterm-rows');
    new MutationObserver(() => {
      if (rows.textContent.split('x').length - 1 > echoes.length) echoes.push(performance.now() - pressed);
    }).observe(rows, { subtree: true, childList: true });
  }`);
  for (let key = 0; key < KEYS; key++) {
    await page.keyboard.press('x');
    await sleep(60 + (key % 17));
  }
  return page.evaluate('echoes');
}

putTmuxOnPath(box);
for (let each = 0; each < TERMINALS; each++)
  cli('peer', 'start', `peer-${each}`, '--', 'sh', '-c', 'read line; yes "$line"');
const { url, pid } = cli('web', '--terminals', '--port', '0', '--json').json;
const browser = await launchChromium(box.env);
try {
  const page = await browser.newPage();
  await page.goto(url.replace('/?', '/terminals?'));
  await page
    .locator('.xterm-rows')
    .nth(TERMINALS - 1)
    .waitFor({ state: 'attached' });
  await sleep(3000);
  const pids = processesOf(pid);

  const echoes = await timeEchoes(page);
  const [median, slow] = [quantile(echoes, 0.5), quantile(echoes, 0.95)];
  report(
    `Echo of ${echoes.length} keys: median ${median.toFixed(1)} ms (target 30), p95 ${slow.toFixed(1)} ms`,
    median <= 30,
  );

  const before = cpuSeconds(pids);
  await sleep(IDLE_SECONDS * 1000);
  const share = (100 * (cpuSeconds(pids) - before)) / IDLE_SECONDS;
  report(
    `${TERMINALS} idle terminals, ${pids.length} processes: ${share.toFixed(2)}% of a core (target 2)`,
    share < 2,
  );

  const calm = residentMb(pids);
  const debug = await page.context().newCDPSession(page);
  await debug.send('Debugger.enable');
  await debug.send('Debugger.pause');
  await sleep(1500);
  cli('inject', 'peer-0', '');
  await sleep(FLOOD_SECONDS * 500);
  const halfway = residentMb(pids);
  await sleep(FLOOD_SECONDS * 500);
  const end = residentMb(pids);
  const sizes = [calm, halfway, end].map((mb) => mb.toFixed(0)).join(', ');
  report(
    `A flood to a stalled page: ${sizes} MB before, halfway and after ${FLOOD_SECONDS} s (target: the second half adds under 5%)`,
    end < 1.05 * halfway,
  );
} finally {
  await browser.close();
  cli('down');
  endServersOf(box);
  box.remove();
}
