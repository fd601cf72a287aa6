import { type Browser, chromium } from 'playwright-core';
import { OUTER_ENV, which } from '../../../scripts/testing/sandbox';

const QUIET = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
];

/** The Chromium on PATH, or the one that `HIVE_MIND_CHROMIUM` names. It runs in the environment given. */
export function launchChromium(env: NodeJS.ProcessEnv): Promise<Browser> {
  const executablePath = OUTER_ENV.HIVE_MIND_CHROMIUM ?? which('chromium') ?? which('chromium-browser');
  if (!executablePath) throw new Error('Install chromium, or name a Chrome in HIVE_MIND_CHROMIUM.');
  // Debian's `chromium` is a script that needs the usual tools.
  return chromium.launch({
    executablePath,
    args: [...QUIET, '--disable-gpu', '--disable-lcd-text'],
    env: { ...env, PATH: OUTER_ENV.PATH },
  });
}
