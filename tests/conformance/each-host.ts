import { afterAll, beforeAll, describe, inject } from 'vitest';
import { type HostFixture, HostSession, install } from '#testing/host-session';
import { box } from '#testing/isolate';
import { PYTHON, Sandbox } from '#testing/sandbox';
import { claudeCode } from '../../packages/claude-code-hooks/tests/fixture';
import { codex } from '../../packages/codex-hooks/tests/fixture';
import { copilot } from '../../packages/copilot-hooks/tests/fixture';
import { cursor } from '../../packages/cursor-hooks/tests/fixture';
import { gemini } from '../../packages/gemini-hooks/tests/fixture';
import { hermes } from '../../packages/hermes-hooks/tests/fixture';
import { openClaw } from '../../packages/openclaw-hooks/tests/fixture';
import { opencode } from '../../packages/opencode-hooks/tests/fixture';
import { pi } from '../../packages/pi-hooks/tests/fixture';
import { qwen } from '../../packages/qwen-hooks/tests/fixture';

/** A host joins the whole suite by being listed here. */
export const FIXTURES = [
  claudeCode,
  codex,
  cursor,
  gemini,
  opencode,
  openClaw,
  copilot,
  qwen,
  pi,
  ...(PYTHON ? [hermes] : []),
].filter(({ id }) => id === (inject('onlyHost') ?? id));

/** Installs each host once. Every test then points those commands at its own home and data folder. */
export function describeEachHost(
  tests: (host: { fixture: HostFixture; session(cwd?: string): HostSession }) => void,
) {
  describe.each(FIXTURES)('$id', (fixture) => {
    let installation: Sandbox;
    let commands: Record<string, string>;
    beforeAll(() => {
      installation = new Sandbox();
      commands = install(installation, fixture);
    });
    afterAll(() => installation.remove());

    const session = (cwd = box.folder('shop')) =>
      new HostSession(box, fixture, commands, cwd, { env: { HIVE_MIND_DATA_DIR: box.dataDir } });
    tests({ fixture, session });
  });
}

export const contents = () => box.frames().map((frame) => frame.content);
export const harvest = () => box.cli(['harvest', '--json']).json;
