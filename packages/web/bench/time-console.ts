import { table } from '@hive-mind/kit';
import { DAY_MS } from '@hive-mind/shim-core/internal';
import type { Browser } from 'playwright-core';
import { sessionNumbered } from '../../../scripts/bench/conversation.js';
import { commonText, topicWord, unheardText } from '../../../scripts/bench/corpus.js';
import { LARGE_PROJECT, sessionProjects } from '../../../scripts/bench/history.js';
import { quantile } from '../../../scripts/bench/measure.js';
import { below, seededRandom } from '../../../scripts/bench/random.js';
import { against } from '../../../scripts/bench/targets.js';

const SEARCH_MS = 100;
const FIRST_VIEW_MS = 1000;
const SLOW_ROUNDS = 5;

async function row(name: string, rounds: number, target: number | undefined, run: () => Promise<number>) {
  const times: number[] = [];
  while (times.length < rounds) times.push(await run());
  return [name, against(quantile(times, 0.5), target, 0), quantile(times, 0.95).toFixed(0)];
}

/** From the address that `web` prints to the content, in a browser profile that has never seen it. */
export async function timeFirstViews(browser: Browser, url: string, rounds: number): Promise<string[]> {
  const rows = [['First view', 'median ms (target)', 'p95 ms']];
  for (const [view, content] of Object.entries({
    memory: '.message',
    sessions: '.message',
    health: '.chart',
  })) {
    const run = async () => {
      const page = await browser.newPage();
      const started = performance.now();
      await page.goto(url.replace('/?', `/${view}?`), { waitUntil: 'commit' });
      // Playwright's own waiting looks too seldom.
      await page.evaluate(`new Promise(function look(done) {
        document.querySelector('${content}') ? done() : requestAnimationFrame(() => look(done));
      })`);
      const ms = performance.now() - started;
      await page.close();
      return ms;
    };
    rows.push(await row(view, Math.min(rounds, SLOW_ROUNDS), FIRST_VIEW_MS, run));
  }
  return table(rows);
}

/** Whole HTTP requests, each with other words, across all projects. */
export async function timeAnswers(url: string, frames: number, rounds: number): Promise<string[]> {
  const { origin, searchParams } = new URL(url);
  const headers = { authorization: `Bearer ${searchParams.get('token')}` };
  async function timed(name: string, params: Record<string, string>): Promise<number> {
    const started = performance.now();
    const response = await fetch(`${origin}/api/${name}?${new URLSearchParams(params)}`, { headers });
    const text = await response.text();
    if (!response.ok) throw new Error(text);
    return performance.now() - started;
  }

  const random = seededRandom(0);
  const session = () => sessionNumbered(below(random, sessionProjects(frames).length));
  const prompt = () => session().turns[0]?.prompt.split(' ').slice(0, 8).join(' ') ?? '';
  const [since = '', before = ''] = [200, 170].map((days) =>
    new Date(Date.now() - days * DAY_MS).toISOString(),
  );
  const searches: Record<string, () => Record<string, string>> = {
    'one word': () => ({ q: topicWord(random) }),
    'two letters': () => ({ q: commonText(random, 1).slice(0, 2) }),
    'half a word': () => ({ q: `${commonText(random, 1)} ${topicWord(random).slice(0, 5)}` }),
    'eight words of a prompt': () => ({ q: prompt() }),
    'four common words': () => ({ q: commonText(random, 4) }),
    'words in no frame': () => ({ q: unheardText(random, 4) }),
    'a prompt, with filters': () => ({
      q: prompt(),
      host: 'claude-code',
      importance: 'important',
      since,
      before,
    }),
    'no words': () => ({}),
    'no words, critical': () => ({ importance: 'critical' }),
    'no words, a host with none': () => ({ host: 'codex' }),
  };
  const rows = [['Answer', 'median ms (target)', 'p95 ms']];
  for (const [name, params] of Object.entries(searches))
    rows.push(await row(`search: ${name}`, rounds, SEARCH_MS, () => timed('search', params())));

  const project = `example.com/acme/${LARGE_PROJECT}`;
  const others = {
    // The index holds no signs, so this reads every frame.
    search: { q: '=>' },
    pulse: {},
    overview: {},
    sessions: {},
    health: {},
    activity: {},
    page: { project, slug: 'project' },
  };
  for (const [name, params] of Object.entries(others))
    rows.push(
      await row(
        name === 'search' ? 'search: signs in no frame' : name,
        Math.min(rounds, SLOW_ROUNDS),
        undefined,
        () => timed(name, params),
      ),
    );
  return table(rows);
}
