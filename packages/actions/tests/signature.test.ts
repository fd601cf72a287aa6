import { expect, it } from 'vitest';
import { signatureIn } from '../src/failures';
import { isSameError } from '../src/signature';

const isSame = (one, other) => isSameError(signatureIn(one), signatureIn(other));

it.each([
  [
    "src/a.ts(3,9): error TS2307: Cannot find module 'left-pad'",
    "lib/b.ts(71,1): error TS2307: Cannot find module 'left-pad'",
  ],
  [
    '2026-03-01T10:00:00Z fatal: corrupt loose object 1a2b3c4d5e',
    '2026-04-09T08:12:44Z fatal: corrupt loose object 99ffee0012',
  ],
  [
    "Error: SQLITE_BUSY: database is locked, in '/srv/a/x.db'",
    "Error: SQLITE_BUSY: database is locked, in 'C:\\b\\y.db'",
  ],
])('takes %j for %j', (one, other) => expect(isSame(one, other)).toBe(true));

it.each([
  ["Error: Cannot find module 'left-pad'", "Error: Cannot find module '@shop/cart'"],
  ['Error: connect ECONNREFUSED 127.0.0.1:5432', 'Error: connect ECONNREFUSED 127.0.0.1:6379'],
  ["Error: Cannot find module './db/client'", "Error: Cannot find module 'lodash/fp'"],
  ['Error: gateway request returned 404', 'Error: gateway request returned 503'],
])('tells %j from %j', (one, other) => expect(isSame(one, other)).toBe(false));

it.each([
  'exit 1',
  '$ biome check --error-on-warnings',
  '[Parser] Warning: Could not parse the tariff table',
  'cat: /srv/a.txt: No such file or directory',
  'Tests failed',
  'Tests  3 failed | 40 passed (43)',
  'error: script "test" exited with code 1',
  '',
])('matches nothing with %j', (output) => expect(isSame(output, output)).toBe(false));

it.each([
  '[10:02:08.940] [Limiter] Task 2 failed: 84 |\nerror: Item 3 failed on purpose\n\n',
  'stderr | limiter.test.ts > goes on\nError: Item 3 failed on purpose\n\n',
])('goes by the report of a test run, and not by the log %j', (log) => {
  const run = (error) => `${log}${error}\n\n40 passed, 1 failed`;
  const [tariffs, port] = [
    'Error: relation "tariffs" does not exist',
    'Error: listen EADDRINUSE 127.0.0.1:3000',
  ];
  expect(isSame(run(tariffs), run(port))).toBe(false);
  expect(isSame(run(tariffs), tariffs)).toBe(true);
});
