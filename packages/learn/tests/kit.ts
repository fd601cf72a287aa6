import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { brief, catchUp, Intake, newcomer, servePrompt } from '@hive-mind/core';
import { encodeFrame, resolveProject } from '@hive-mind/shim-core/internal';
import { beforeEach, onTestFinished } from 'vitest';
import { box } from '#testing/isolate';
import { openAsUser } from '#testing/memory';
import { builtCommand } from '#testing/sandbox';
import { submit } from '../src/answers/submit';
import { promptFor } from '../src/jobs/job';
import { nextJob } from '../src/jobs/leases';

export const DAY = 86_400_000;
export let shop: string;

/** Gives each test of a file the project that these helpers work in. */
export const useShop = () =>
  beforeEach(() => {
    shop = box.repo('shop', 'https://example.com/acme/shop');
  });

export function asUser(work) {
  const memory = openAsUser(box.dataDir);
  try {
    catchUp(memory);
    return work(memory);
  } finally {
    memory.close();
  }
}

/** Stores a session of prompts and replies in turn, a second apart. Gives their ids. */
export function said(
  sessionId,
  daysAgo,
  texts,
  { cwd = shop, source = 'codex', scripted = false, commands = [] } = {},
) {
  const began = Date.now() - daysAgo * DAY - 1000 * texts.length;
  return asUser((memory) => {
    const intake = new Intake(memory, memory.pathFor(resolveProject(cwd)));
    return texts.map((words, at) => {
      const turn = { type: at % 2 ? 'reply' : 'prompt', turnId: `${daysAgo}-${at >> 1}`, text: words };
      const timestamp = new Date(began + 1000 * at).toISOString();
      return intake.inBulk(
        () => intake.live(encodeFrame({ ...turn, source, sessionId, cwd, scripted, commands, timestamp })).id,
      );
    });
  });
}

export const next = (scope = {}) =>
  asUser((memory) => {
    const job = nextJob(memory, scope);
    return job && { job: job.id, prompt: promptFor(memory, scope, job) };
  });

export const answer = (job, ...facts) => asUser((memory) => submit(memory, job, { facts }));

/** Answers the next job. A fact may be a function of the way to find a known fact's handle by its words. */
export function learn(...facts) {
  const { job, prompt } = next();
  const handle = (words) =>
    prompt
      .split('\n')
      .find((line) => /^\w{6} \(/.test(line) && line.includes(words))
      .slice(0, 6);
  return answer(job, ...facts.map((fact) => (typeof fact === 'function' ? fact(handle) : fact)));
}

export const fact = (kind, words, quote, more = {}) => ({ kind, text: words, quote, cues: [], ...more });

const audience = (more = {}) => ({
  ...newcomer(resolveProject(shop)),
  host: 'claude-code',
  sessionId: 'new',
  ...more,
});
export const briefing = () => asUser((memory) => brief(memory, audience(), 6000)?.text ?? '');
export const recalled = (prompt, seen = []) =>
  servePrompt(box.dataDir, { op: 'recall', audience: audience({ seen }), prompt, maxBytes: 2500 })?.text ??
  '';

/** The lines under a heading of the briefing, without their dates and ids. */
export function under(heading) {
  const section =
    briefing()
      .split(/^## /m)
      .find((each) => each.startsWith(heading)) ?? '';
  return [...section.matchAll(/^- \[.*?\] (.*)/gm)].map(([, line]) => line);
}

export const cli = (...args) => box.cli(args, { cwd: shop });
export const learned = () => box.frames().filter(({ kind }) => kind === 'fact');

/** For a command that talks to a server in this process. */
export function start(...args) {
  const child = spawn(process.execPath, [builtCommand('hive-mind-cli'), ...args], {
    cwd: shop,
    env: box.env,
  });
  child.stdin.end();
  const ended = Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
  return { child, done: ended.then(([stdout, stderr, [code]]) => ({ code, stdout, stderr })) };
}

/** An OpenAI-compatible server. `respond` gives facts, a text, a status, or nothing to keep the caller waiting. */
export async function startServer(respond, models = ['small']) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = JSON.parse((await text(request)) || '{}');
    if (request.url === '/v1/models')
      return response.end(JSON.stringify({ data: models.map((id) => ({ id })) }));
    requests.push({ ...body, url: request.url, headers: request.headers, socket: request.socket });
    const reply = respond(body.messages.at(-1).content, requests.length);
    if (reply === undefined) return;
    if (typeof reply === 'number') return response.writeHead(reply).end('{"error":{"message":"No."}}');
    const content = typeof reply === 'string' ? reply : JSON.stringify({ facts: reply });
    response.end(JSON.stringify({ choices: [{ message: { content } }], usage: { total_tokens: 1000 } }));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => {
    server.close().closeAllConnections();
  });
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}

export const CENTS = [
  'Floats keep losing pennies in the cart, what now?',
  'I changed `toCents()` so that totals are **integer cents**. Decimal.js was too slow.',
  'good. and the mocks were a bad idea, I want the real database in these tests',
  'The cart tests run against the real database now.',
];
export const DECISION = fact(
  'decision',
  'Cart totals are integer cents instead of Decimal.js, because that was too slow.',
  'totals are integer cents',
  { cues: ['currency', 'rounding money'] },
);
export const RULE = fact(
  'rule',
  'Run tests against the real database, without mocks.',
  'I want the real database in these tests',
);
export const SUMMARY = fact(
  'summary',
  'Moved cart totals to cents, and the cart tests to the real database.',
  'losing pennies in the cart',
);
