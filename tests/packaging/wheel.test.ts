import { rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { VERSION } from '@hive-mind/kit';
import { expect, it } from 'vitest';
import { box } from '#testing/isolate';
import { IS_WINDOWS, PYTHON } from '#testing/sandbox';
import { hermes } from '../../packages/hermes-hooks/tests/fixture';
import { expectHooksToWork, launcher, succeeds, wheel } from './kit';
import { expectEveryPartToWork } from './main-jobs';

it('the wheel installs, remembers and uninstalls, in a clean virtual environment with no npm', async () => {
  expect(basename(wheel())).toBe(`hive_mind_hermes_hooks-${VERSION}-py3-none-any.whl`);
  const venv = box.path('venv');
  const inVenv = (program) => join(venv, IS_WINDOWS ? 'Scripts' : 'bin', program);
  succeeds(box.run(PYTHON, ['-m', 'venv', venv]));
  succeeds(box.run(inVenv('pip'), ['install', '--no-index', wheel()]));
  rmSync(join(box.bin, 'python3'), { force: true });

  const hooks = (...args) => box.run(inVenv('hive-mind-hermes-hooks'), args);
  succeeds(hooks('install'));
  expect(hooks('verify', '--json').json).toMatchObject({ ok: true });
  expectHooksToWork(hermes);
  await expectEveryPartToWork(launcher('hive-mind-cli'));
  expect([hooks('uninstall').code, hooks('verify').code]).toEqual([0, 1]);
});
