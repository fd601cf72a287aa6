import { setTimeout as sleep } from 'node:timers/promises';
import { table } from '@hive-mind/kit';
import type { Browser } from 'playwright-core';
import { quantile, timed } from '../../../scripts/bench/measure.js';
import { type Call, COMMAND_HOSTS, hookSubjects } from '../../../scripts/bench/subjects.js';
import { against } from '../../../scripts/bench/targets.js';
import type { Sandbox } from '../../../scripts/testing/sandbox.js';

/** "No slower", allowing for what two runs of the same thing differ by. */
const MAX_RATIO = 1.1;
const BLOCKS = 5;
const TIMED = /prompt that recalls|session start|end of turn/;
/** No multiple of the page's second, so that hooks fall on every part of it. */
const PAUSE_MS = 310;

interface Setting {
  box: Sandbox;
  browser: Browser;
  dir: string;
  frames: number;
  rounds: number;
}

/** Blocks with no console alternate with blocks in which a browser follows the sessions that the hooks make. */
export async function timeHooksBeside({ box, browser, dir, frames, rounds }: Setting): Promise<string[]> {
  const results = COMMAND_HOSTS.filter(({ id }) => id === 'claude-code')
    .flatMap((host) => hookSubjects(box, host, dir, frames))
    .filter(({ name }) => TIMED.test(name))
    .map((subject) => ({ subject, alone: [] as number[], beside: [] as number[] }));
  const run = ({ command, input }: Call) => box.run(command, [], { shell: true, input });

  async function block(kind: 'alone' | 'beside'): Promise<void> {
    for (let round = 0; round < rounds / BLOCKS; round++) {
      for (const result of results) {
        const call = result.subject.next();
        call.after?.forEach(run);
        await sleep(PAUSE_MS);
        result[kind].push(timed(() => run(call)).ms);
      }
    }
  }

  for (let pair = 0; pair < Math.min(BLOCKS, rounds); pair++) {
    box.cli(['down']);
    await block('alone');
    const page = await browser.newPage();
    await page.goto(box.cli(['web', '--port', '0', '--json']).json.url.replace('/?', '/sessions?'));
    await page.waitForSelector('.message');
    await block('beside');
    await page.close();
  }
  return table([
    ['Hook', 'median ms alone', 'with the console', 'ratio (target)'],
    ...results.map(({ subject, alone, beside }) => {
      const [without, withConsole] = [quantile(alone, 0.5), quantile(beside, 0.5)];
      return [
        subject.name,
        without.toFixed(1),
        withConsole.toFixed(1),
        against(withConsole / without, MAX_RATIO, 2),
      ];
    }),
  ]);
}
