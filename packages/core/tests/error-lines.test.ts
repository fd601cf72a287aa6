import { expect, it } from 'vitest';
import { errorIn } from '../src/failures/error-lines';

const NOISE = '[10:00:00] ERROR could not reach the till';

it.each([
  ['after the logs', `${NOISE}\n\nTypeError: cart is null\n 3 pass\n 1 fail`],
  [
    'before a suite that passes and logs',
    `FAIL a.test.js\nTypeError: cart is null\n\n${NOISE}\n\nTests: 1 failed, 3 passed`,
  ],
])("keeps a test run's own report %s, and not the logs", (_, output) => {
  expect(errorIn(output)).toContain('TypeError: cart is null');
  expect(errorIn(output)).not.toContain('till');
});

it.each([
  'TypeError: cart is null\n[10:00:00] started\n\n 3 pass\n 1 fail',
  '10:00:00 3 passed\n10:00:01 TypeError: cart is null',
])('keeps the only cause that %j gives', (output) => {
  expect(errorIn(output)).toContain('TypeError: cart is null');
});
