// Remakes docs/console.png. Given a folder, it takes every view there instead: light, dark and on a phone.
import { join, resolve } from 'node:path';
import type { BrowserContextOptions } from 'playwright-core';
import { REPO, Sandbox } from '../../../scripts/testing/sandbox.js';
import { endServersOf, putTmuxOnPath } from '../../../scripts/testing/tmux.js';
import { launchChromium } from '../tests/chromium.js';
import { fillWithSamples, HOSTS } from './sample-data.js';

/** Each address, and what shows that it has loaded. */
const VIEWS: Record<string, [path: string, ready: string]> = {
  memory: ['/memory?q=basket+cook', '.message'],
  sessions: ['/sessions', '.told'],
  wiki: ['/wiki?page=tool-pnpm', '.neighbours'],
  rules: ['/rules', '.rule'],
  mesh: ['/mesh', '.task'],
  terminals: ['/terminals', '.xterm-rows'],
  health: ['/health', '.chart'],
};
const DESKTOP = { viewport: { width: 1280, height: 770 } };
const DEVICES: Record<string, BrowserContextOptions> = {
  light: DESKTOP,
  dark: { ...DESKTOP, colorScheme: 'dark' },
  phone: { viewport: { width: 390, height: 800 }, isMobile: true, hasTouch: true },
};

const [folder] = process.argv.slice(2);
const box = new Sandbox();
const browser = await launchChromium(box.env);

async function take(url: string, device: BrowserContextOptions, view: string, file: string): Promise<void> {
  const [path = '', ready = ''] = VIEWS[view] ?? [];
  const page = await browser.newPage({ ...device, locale: 'en-GB', timezoneId: 'UTC' });
  await page.goto(url);
  await page.goto(new URL(path, url).href);
  await page.waitForSelector(ready, { state: 'attached' });
  await page.waitForTimeout(500);
  await page.screenshot({ path: file });
  await page.close();
}

try {
  for (const host of new Set(HOSTS)) box.command('hive-mind', ['install', host]);
  await fillWithSamples(box);
  putTmuxOnPath(box);
  box.cli(['peer', 'start', 'history', '--', 'sh', '-c', 'git status; cat'], { cwd: box.path('storefront') });
  const { url } = box.cli(['web', '--terminals', '--port', '0', '--json']).json;
  if (!folder) await take(url, DESKTOP, 'sessions', join(REPO, 'docs/console.png'));
  for (const [name, device] of folder ? Object.entries(DEVICES) : []) {
    for (const view of Object.keys(VIEWS))
      await take(url, device, view, resolve(folder ?? '', `${view}-${name}.png`));
  }
} finally {
  await browser.close();
  box.cli(['down']);
  endServersOf(box);
  box.remove();
}
