// Runs before every test file, so that no test can reach the real home or a host that is installed here.
import fc from 'fast-check';
import { afterAll, afterEach, beforeEach } from 'vitest';
import { OUTER_ENV, Sandbox } from './sandbox.js';
import { endServersOf } from './tmux.js';

const RUNNER_VARIABLES =
  /^(?:VITEST|NODE_ENV$|NODE_CHANNEL|TINYPOOL|CI$|HIVE_MIND_(?:HOSTS_DIR|NEWER_NODE|OPENCLAW_NODE|LLAMA_SERVER)$)/;

function enter(sandbox: Sandbox): void {
  for (const name of Object.keys(process.env)) if (!RUNNER_VARIABLES.test(name)) delete process.env[name];
  Object.assign(process.env, sandbox.env);
}

fc.configureGlobal({ seed: Number(OUTER_ENV.HIVE_MIND_TEST_SEED ?? 20_260_101) });

const forFile = new Sandbox();
enter(forFile);

/** The current test's home. Code that a test calls in this process sees it too. */
export let box: Sandbox = forFile;

beforeEach(() => {
  box = new Sandbox();
  enter(box);
});
afterEach(() => {
  enter(forFile);
  endServersOf(box);
  box.remove();
});
afterAll(() => forFile.remove());
