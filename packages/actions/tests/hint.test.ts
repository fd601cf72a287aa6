import { failureText, newcomer } from '@hive-mind/core';
import { resolveProject } from '@hive-mind/shim-core/internal';
import { expect, it } from 'vitest';
import { box } from '#testing/isolate';
import { note, open, shop } from '../../core/tests/kit';
import { asidesOfSteps } from '../../harvest/src/steps';
import { serveAction } from '../src/serve';

const ERROR = 'error TS2304: Cannot find name tariffTable';

function hintAfter(text, output) {
  note(open(), text, { kind: 'failure', source: 'codex', sessionId: 'past' });
  return serveAction(box.dataDir, {
    op: 'hint',
    audience: newcomer(resolveProject(shop())),
    failure: { command: 'tsc', output },
  })?.text;
}

it.each([
  [['ran npm run codegen'], true],
  [['edited src/cart.ts'], true],
  [['edited tsconfig.json'], true],
  [['edited src/other.ts', 'ran cd src && ls -la'], false],
  [undefined, false],
])('after %j, that a hint is given is %s', (mend, expected) => {
  expect(
    hintAfter(failureText('tsc', `src/other.ts(1,1): ${ERROR}`, mend), `src/cart.ts(9,2): ${ERROR}`) !==
      undefined,
  ).toBe(expected);
});

it.each([
  ['gh pr diff 7 --name-only', 'A changed command passed: ran gh pr diff 7 --name-only'],
  ['gh pr diff 7 --stat | tail', undefined],
  ['git status', undefined],
])('takes %j for the correction of a wrong flag, or does not', (command, told) => {
  const error = 'unknown flag: --stat\nUsage: gh pr diff [<number>] [flags]';
  const [{ text }] = asidesOfSteps(
    [
      { id: '1', command: 'gh pr diff 7 --stat', error },
      { id: '2', command, hasPassed: true },
    ],
    shop(),
  );
  expect(hintAfter(text, error)).toEqual(told && expect.stringContaining(told));
});
