import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import { box } from '#testing/isolate';
import { HOSTS_DIR } from '#testing/real-hosts';
import type { Driver } from './drivers';
import type { Model, Step } from './mock-model';
import { startTelegram } from './openclaw-telegram';

/** OpenClaw needs a newer Node than we do. */
export const OPENCLAW_NODE = process.env.HIVE_MIND_OPENCLAW_NODE;

export const [OWNER, GUEST, OWNER_IN_MAIN_SESSION, GROUP, GROUP_IN_MAIN_SESSION] = [71, 72, 73, -81, -82];

export const openClaw: Driver = {
  id: 'openclaw',
  program: 'openclaw',
  executable: '../openclaw/node_modules/openclaw/openclaw.mjs',
  env: () => ({ OPENCLAW_OFFLINE: '1', NO_COLOR: '1' }),
  ask: (prompt) => ['agent', '--local', '--agent', 'main', '--message', prompt],
  work: () => [
    { tool: 'write', input: { path: 'cart.js', content: 'export const total = 0;\n' } },
    { tool: 'exec', input: { command: 'echo tests passed' } },
  ],
};

/** Puts the host on PATH and writes the config that a user with a Telegram bot would have. The main session is shared. */
export async function setUpOpenClaw(model: Model, workspace: string, models = ['mock/first']) {
  const telegram = await startTelegram();
  const script = `#!/bin/sh\nexec '${OPENCLAW_NODE}' '${join(HOSTS_DIR, 'node_modules', openClaw.executable)}' "$@"\n`;
  box.write(join(box.bin, openClaw.program), script, 0o755);
  const provider = (path: string) => ({
    api: 'openai-completions',
    baseUrl: model.url + path,
    apiKey: 'made-up-key',
    models: [{ id: 'first', name: 'First', contextWindow: 200_000 }],
  });
  const [primary, ...fallbacks] = models;
  const config = {
    gateway: { mode: 'local', bind: 'loopback', auth: { mode: 'token', token: 'made-up-token' } },
    update: { checkOnStart: false },
    discovery: { mdns: { mode: 'off' } },
    logging: { file: box.path('openclaw.log') },
    memory: { search: { enabled: false } },
    models: {
      catalogRefresh: { enabled: false },
      providers: { mock: provider('/v1'), broken: provider('/not-found') },
    },
    agents: {
      defaults: { workspace, model: { primary, fallbacks }, skipBootstrap: true, heartbeat: { every: '0m' } },
    },
    // A profile hides a plugin's tools unless its manifest asks otherwise, and from a backend unless the user does.
    tools: { profile: 'coding', ...(primary.startsWith('claude-cli') && { alsoAllow: ['hive_mind_owner'] }) },
    plugins: { allow: ['telegram', 'anthropic'] },
    commands: { ownerAllowFrom: [OWNER, OWNER_IN_MAIN_SESSION].map((id) => `telegram:${id}`) },
    bindings: [
      {
        agentId: 'main',
        match: { channel: 'telegram', peer: { kind: 'direct', id: String(OWNER) } },
        session: { dmScope: 'per-channel-peer' },
      },
      {
        agentId: 'main',
        match: { channel: 'telegram', peer: { kind: 'group', id: String(GROUP_IN_MAIN_SESSION) } },
        session: { groupScope: 'main' },
      },
    ],
    channels: {
      telegram: {
        botToken: '42:made-up-token',
        apiRoot: telegram.url,
        dmPolicy: 'allowlist',
        allowFrom: [OWNER, GUEST, OWNER_IN_MAIN_SESSION].map(String),
        groupPolicy: 'open',
        groups: { '*': { requireMention: false } },
      },
    },
  };
  box.write('.openclaw/openclaw.json', `// Mine.\n${JSON.stringify(config, null, 2)}\n`);
  return telegram;
}

/** Gives a way to send the gateway a Telegram message and wait for its answer. It stops when the test ends. */
export async function startGateway(model: Model, telegram: Awaited<ReturnType<typeof startTelegram>>) {
  const gateway = spawn(join(box.bin, openClaw.program), ['gateway', 'run'], {
    cwd: box.home,
    env: { ...box.env, PATH: `${box.bin}:/usr/bin:/bin`, ...openClaw.env(model) },
  });
  const exited = once(gateway, 'exit');
  let output = '';
  for (const stream of [gateway.stdout, gateway.stderr]) stream.on('data', (chunk) => (output += chunk));
  const stop = async () => {
    gateway.kill();
    await exited;
  };
  onTestFinished(stop);
  const until = (isDone: () => boolean, timeout: number) =>
    vi.waitFor(() => expect(isDone(), output).toBe(true), { timeout, interval: 100 });
  await until(() => output.includes('[gateway] ready') || gateway.exitCode !== null, 180_000);
  expect(gateway.exitCode, output).toBeNull();

  /** Gives all that the model was sent. */
  async function send(sender: number, chat: number, words: string, script: Step[], answer?: string) {
    const awaited = answer ?? script.at(-1).say;
    Object.assign(model, { script: [...script], requests: [] });
    telegram.write(sender, chat, words);
    await until(
      () => telegram.sent.some((sent) => sent.chat === chat && sent.body.includes(awaited)),
      90_000,
    );
    return model.requests.join('\n');
  }
  return { send, stop };
}
