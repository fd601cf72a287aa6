import { pathToFileURL } from 'node:url';
import { VERSION } from '@hive-mind/kit';
import { expect, it } from 'vitest';
import { box } from '#testing/isolate';
import { FIXTURES } from '../conformance/each-host';
import { cloneHead, expectHooksToWork, installInEmptyFolder, linked, remove, run, succeeds } from './kit';
import { expectEveryPartToWork } from './main-jobs';

it('installs from a git URL, and outlives that install', async () => {
  const app = installInEmptyFolder(`git+${pathToFileURL(cloneHead()).href}`, '');
  expect(JSON.parse(box.read('app/node_modules/hive-mind-monorepo/package.json')).version).toBe(VERSION);
  succeeds(run(linked(app, 'hive-mind'), ['setup', '--yes']));
  await expectEveryPartToWork(linked(app, 'hive-mind-cli'));

  remove(app, box.path('clone'));
  for (const fixture of FIXTURES) expectHooksToWork(fixture);
});
