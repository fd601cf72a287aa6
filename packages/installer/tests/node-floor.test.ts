import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import semver from 'semver';
import { expect, it } from 'vitest';
import { REPO } from '#testing/sandbox';

it('every dependency runs on Node 20', () => {
  const lockfile = readFileSync(join(REPO, 'pnpm-lock.yaml'), 'utf8');
  const entries = lockfile.matchAll(/^ {2}'?(\S+)@\S+:\n.*\n {4}engines: \{.*?node: '?([^',}]+)/gm);
  const needingLater = [...entries].filter(([, , range]) => !semver.intersects(range, '20.x'));
  // pnpm's `engineStrict` allows no exception. Of this one we ship only the addon, whose Node-API 8 is in Node 20.
  expect(needingLater.map(([, name]) => name)).toEqual(['@photostructure/sqlite']);
});
