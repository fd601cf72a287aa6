import { spawn } from 'node:child_process';
import { appendFileSync, existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { runProcess } from '@hive-mind/shim-core/internal';
import { expect } from 'vitest';
import { box } from '#testing/isolate';
import { HOSTS_DIR, NEWER_NODE } from '#testing/real-hosts';
import type { Model, Step } from './mock-model';

const KEY = 'made-up-key-for-the-mock';
const CART = 'export const total = 0;\n';

export interface Driver {
  id: string;
  program: string;
  /** Below the `node_modules` of the installed hosts. */
  executable: string;
  env(model: Model): Record<string, string>;
  /** Its own config, as it must be before we install. */
  configure?(model: Model): void;
  /** What the user does after install. */
  approve?(model: Model, cwd: string): Promise<void>;
  /** Answers the dialogs that its terminal UI would open with. */
  skipFirstRun?(cwd: string): void;
  /** Arguments for one headless turn. */
  ask(prompt: string): string[];
  /** Steps that write `cart.js` and run `echo tests passed`. */
  work(cwd: string): Step[];
}

export const claudeCode: Driver = {
  id: 'claude-code',
  program: 'claude',
  executable: `@anthropic-ai/claude-code-linux-${process.arch}/claude`,
  env: ({ url }) => ({
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: KEY,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_AUTOUPDATER: '1',
  }),
  skipFirstRun(cwd) {
    const state = existsSync(box.path('.claude.json')) ? JSON.parse(box.read('.claude.json')) : {};
    box.write(
      '.claude.json',
      JSON.stringify({
        ...state,
        hasCompletedOnboarding: true,
        customApiKeyResponses: { approved: [KEY.slice(-20)] },
        projects: { ...state.projects, [cwd]: { ...state.projects?.[cwd], hasTrustDialogAccepted: true } },
      }),
    );
  },
  ask: (prompt) => ['-p', prompt, '--allowedTools', 'Write', 'Bash'],
  work: (cwd) => [
    { tool: 'Write', input: { file_path: join(cwd, 'cart.js'), content: CART } },
    { tool: 'Bash', input: { command: 'echo tests passed' } },
  ],
};

/** Asks the real Codex for each hook's key and hash, and records trust as the user's review would. */
async function trustCodexHooks(model: Model, cwd: string): Promise<void> {
  const server = spawn(join(box.bin, 'codex'), ['app-server'], {
    cwd,
    env: { ...box.env, ...codex.env(model) },
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  const send = (message) => server.stdin.write(`${JSON.stringify(message)}\n`);
  send({ id: 1, method: 'initialize', params: { clientInfo: { name: 'test', version: '1.0.0' } } });
  for await (const line of createInterface({ input: server.stdout })) {
    const { id, result } = JSON.parse(line);
    if (id === 1) {
      send({ method: 'initialized' });
      send({ id: 2, method: 'hooks/list', params: { cwds: [cwd] } });
    } else if (id === 2) {
      const tables = result.data[0].hooks.map(
        ({ key, currentHash }) => `[hooks.state.${JSON.stringify(key)}]\ntrusted_hash = "${currentHash}"\n`,
      );
      appendFileSync(box.path('.codex/config.toml'), tables.join(''));
      server.stdin.end();
    }
  }
}

export const codex: Driver = {
  id: 'codex',
  program: 'codex',
  executable: '.bin/codex',
  env: () => ({ MOCK_API_KEY: KEY }),
  configure: ({ url }) =>
    box.write(
      '.codex/config.toml',
      `model = "gpt-5.5"\nmodel_provider = "mock"\n[model_providers.mock]\nname = "mock"\nbase_url = "${url}/v1"\nwire_api = "responses"\nenv_key = "MOCK_API_KEY"\n`,
    ),
  approve: trustCodexHooks,
  skipFirstRun: (cwd) =>
    appendFileSync(box.path('.codex/config.toml'), `[projects."${cwd}"]\ntrust_level = "trusted"\n`),
  ask: (prompt) => ['exec', '-s', 'danger-full-access', prompt],
  work: () => [
    {
      tool: 'apply_patch',
      input: '*** Begin Patch\n*** Add File: cart.js\n+export const total = 0;\n*** End Patch\n',
    },
    { tool: 'exec_command', input: { cmd: 'echo tests passed' } },
  ],
};

export const gemini: Driver = {
  id: 'gemini',
  program: 'gemini',
  executable: '.bin/gemini',
  env: ({ url }) => ({
    GEMINI_API_KEY: KEY,
    GEMINI_MODEL: 'gemini-2.5-flash',
    GOOGLE_GEMINI_BASE_URL: url,
    GEMINI_CLI_TRUST_WORKSPACE: 'true',
  }),
  configure: () =>
    box.write(
      '.gemini/settings.json',
      JSON.stringify({
        security: { auth: { selectedType: 'gemini-api-key' } },
        privacy: { usageStatisticsEnabled: false },
      }),
    ),
  ask: (prompt) => ['--yolo', '-m', 'gemini-2.5-flash', '-p', prompt],
  work: () => [
    { tool: 'write_file', input: { file_path: 'cart.js', content: CART } },
    { tool: 'run_shell_command', input: { command: 'echo tests passed' } },
  ],
};

export const opencode: Driver = {
  id: 'opencode',
  program: 'opencode',
  executable: `opencode-linux-${process.arch}/bin/opencode`,
  env: () =>
    Object.fromEntries(
      ['AUTOUPDATE', 'MODELS_FETCH', 'LSP_DOWNLOAD', 'DEFAULT_PLUGINS'].map((name) => [
        `OPENCODE_DISABLE_${name}`,
        '1',
      ]),
    ),
  configure({ url }) {
    const mock = {
      npm: '@ai-sdk/openai-compatible',
      options: { baseURL: `${url}/v1`, apiKey: KEY },
      models: { one: { limit: { context: 200_000, output: 4096 } } },
    };
    box.write(
      '.config/opencode/opencode.json',
      JSON.stringify({
        model: 'mock/one',
        small_model: 'mock/one',
        enabled_providers: ['mock'],
        provider: { mock },
      }),
    );
    // Or it would wait for a registry, to install its plugin types.
    box.folder('.config/opencode/node_modules');
    box.write(
      '.config/opencode/package-lock.json',
      JSON.stringify({ packages: { '': { dependencies: { '@opencode-ai/plugin': '*' } } } }),
    );
  },
  ask: (prompt) => ['run', prompt],
  work: (cwd) => [
    { tool: 'write', input: { filePath: join(cwd, 'cart.js'), content: CART } },
    { tool: 'bash', input: { command: 'echo tests passed', description: 'Run the tests' } },
  ],
};

export const hermesConfig = (url) => `# My own notes stay here.
model:
  provider: custom
  base_url: ${url}/v1
  default: mock
  api_key: made-up-key-for-the-mock
  context_length: 128000
auxiliary:
  title_generation: {enabled: false}
security:
  tirith_enabled: false
  allow_lazy_installs: false
`;

export const hermes: Driver = {
  id: 'hermes',
  program: 'hermes',
  executable: '../hermes/bin/hermes',
  env: () => ({}),
  configure: ({ url }) => box.write('.hermes/config.yaml', hermesConfig(url)),
  ask: (prompt) => ['-z', prompt],
  work: (cwd) => [
    { tool: 'write_file', input: { path: join(cwd, 'cart.js'), content: CART } },
    { tool: 'terminal', input: { command: 'echo tests passed' } },
  ],
};

const NEWER = '../node24/node_modules/.bin';

export const copilot: Driver = {
  id: 'copilot',
  program: 'copilot',
  executable: `${NEWER}/copilot`,
  env: ({ url }) => ({
    COPILOT_OFFLINE: 'true',
    COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
    COPILOT_MODEL: 'mock',
    COPILOT_AUTO_UPDATE: 'false',
  }),
  skipFirstRun: (cwd) => box.write('.copilot/config.json', JSON.stringify({ trustedFolders: [cwd] })),
  ask: (prompt) => ['-p', prompt, '--allow-all-tools'],
  work: (cwd) => [
    { tool: 'create', input: { path: join(cwd, 'cart.js'), file_text: CART } },
    { tool: 'bash', input: { command: 'echo tests passed', description: 'Run the tests' } },
  ],
};

export const qwen: Driver = {
  id: 'qwen',
  program: 'qwen',
  executable: `${NEWER}/qwen`,
  env: ({ url }) => ({ OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: KEY, OPENAI_MODEL: 'mock' }),
  // Its own memory would ask the model in the background, and use up the script.
  configure: () =>
    box.write(
      '.qwen/settings.json',
      JSON.stringify({
        security: { auth: { selectedType: 'openai' } },
        privacy: { usageStatisticsEnabled: false },
        general: { enableAutoUpdate: false },
        ui: { enableFollowupSuggestions: false },
        tools: { approvalMode: 'default' },
        memory: { enableManagedAutoMemory: false, enableManagedAutoDream: false },
      }),
    ),
  ask: (prompt) => ['--yolo', '-p', prompt],
  work: (cwd) => [
    { tool: 'write_file', input: { file_path: join(cwd, 'cart.js'), content: CART } },
    { tool: 'run_shell_command', input: { command: 'echo tests passed', is_background: false } },
  ],
};

export const pi: Driver = {
  id: 'pi',
  program: 'pi',
  executable: `${NEWER}/pi`,
  env: () => ({ PI_OFFLINE: '1' }),
  configure({ url }) {
    const mock = { baseUrl: `${url}/v1`, api: 'openai-completions', apiKey: KEY, models: [{ id: 'one' }] };
    box.write('.pi/agent/models.json', JSON.stringify({ providers: { mock } }));
    box.write('.pi/agent/settings.json', JSON.stringify({ defaultProvider: 'mock', defaultModel: 'one' }));
  },
  ask: (prompt) => ['-p', prompt],
  work: () => [
    { tool: 'write', input: { path: 'cart.js', content: CART } },
    { tool: 'bash', input: { command: 'echo tests passed' } },
  ],
};

/** None without a Node that can run them. */
export const NEWER_DRIVERS = NEWER_NODE ? [copilot, qwen, pi] : [];

export function putOnPath(driver: Driver): void {
  const [real, link] = [join(HOSTS_DIR, 'node_modules', driver.executable), join(box.bin, driver.program)];
  if (NEWER_DRIVERS.includes(driver))
    box.write(link, `#!/bin/sh\nexec '${NEWER_NODE}' '${real}' "$@"\n`, 0o755);
  else symlinkSync(real, link);
}

export const hostEnv = (driver: Driver, model: Model, cwd: string) => ({
  ...box.env,
  PATH: `${box.bin}:/usr/bin:/bin`,
  PWD: cwd,
  SHELL: '/bin/bash',
  LANG: 'C.UTF-8',
  ...driver.env(model),
});

/** Runs the real host to its end, and gives the first request that it sent to the model. */
export async function drive(driver: Driver, model: Model, cwd: string, args: string[], script: Step[] = []) {
  Object.assign(model, { script: [...script], requests: [] });
  const env = hostEnv(driver, model, cwd);
  const ran = await runProcess(join(box.bin, driver.program), args, { cwd, env, timeoutMs: 120_000 });
  expect(ran, ran.stderr).toMatchObject({ code: 0 });
  expect(model.script, ran.stdout + ran.stderr).toEqual([]);
  return { ...ran, request: model.requests[0] ?? '' };
}

export function hookLog(id: string, dataDir = box.dataDir) {
  return box
    .read(join(dataDir, 'logs', `${id}.log`))
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
}
