import type { Browser } from 'playwright-core';
import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import { box } from '#testing/isolate';
import { launchChromium } from '../chromium';
import { web } from '../kit';

let browser: Browser;
let complaints = [];

beforeAll(async () => {
  browser = await launchChromium(box.env);
});
afterEach(async () => {
  for (const context of browser.contexts()) await context.close();
  const seen = complaints;
  complaints = [];
  expect(seen).toEqual([]);
});
afterAll(() => browser.close());

/** For several tabs of one browser profile. */
export const newContext = () => browser.newContext();
export const newPage = (options = {}) => browser.newPage({ locale: 'en-GB', timezoneId: 'UTC', ...options });

/** Opens the console as a first visit does. The test fails on a script error, a broken policy or a request elsewhere. */
export async function visit(path = '/', options = {}, flags = []) {
  const { origin, token } = web(...flags);
  const page = await newPage(options);
  page.setDefaultTimeout(20_000);
  page.on('pageerror', (error) => complaints.push(error.message));
  page.on('request', (request) => request.url().startsWith(`${origin}/`) || complaints.push(request.url()));
  page.on(
    'console',
    (message) => /Content Security|Trusted/.test(message.text()) && complaints.push(message.text()),
  );
  const url = new URL(path, origin);
  url.searchParams.set('token', token);
  await page.goto(url.href);
  return page;
}

/** For what the page gets to in its own time. */
export const soon = (read) => expect.poll(read, { timeout: 20_000 });
export const texts = (page, selector) => soon(() => page.locator(selector).allTextContents());
export const press = (scope, name) => scope.getByRole('button', { name, exact: true }).click();
