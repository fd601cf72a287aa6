import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { checkTrigger, matcherFor, needlesOf } from '../src/matching';

const SCENE = { cwd: '/shop/web', checkout: '/shop' };

/** A match that the hook's first look would let through counts as none. */
function fires(trigger, action) {
  const text = [action.command?.replace(/["'\\]/g, ''), SCENE.cwd, ...(action.files ?? [])]
    .join('\n')
    .toLowerCase();
  const isLikely = needlesOf(trigger).some((all) => all.every((needle) => text.includes(needle)));
  return isLikely && matcherFor(action, SCENE)(trigger);
}

describe('a command trigger', () => {
  it.each([
    'npm install',
    'npm   install --save-dev vitest',
    'cd web && CI=1 npm install',
    'sudo npm install',
    'sudo -u deploy env CI=1 timeout 60 /usr/bin/npm install',
    'npm --prefix web install',
    'npm -w web install',
    '"npm" ins\\tall',
    'ls; (npm install | tail -3) &',
    'for d in a b; do npm install; done',
    'echo "$(npm install)"',
    "bash -lc 'cd web && npm install'",
    'ls\nnpm install',
  ])('matches %j', (command) => expect(fires({ command: 'npm install' }, { command })).toBe(true));

  it.each([
    'echo npm install',
    'git commit -m "never npm install"',
    'git commit -F - <<EOF\nnpm install\nEOF',
    'git commit -m "$(cat <<\'EOF\'\nnpm install\nEOF\n)"',
    'pnpm install',
    'npm run install',
    'npm installer',
    'npm --silent run install',
    'ls # npm install',
    'command -v npm install',
    "grep 'npm install' README.md",
  ])('does not match %j', (command) => expect(fires({ command: 'npm install' }, { command })).toBe(false));

  it.each([
    ['git commit --no-verify', true],
    ['git commit -am "Fix it" --no-verify -q', true],
    ['git -C web commit -m x --no-verify', true],
    ['git commit -m "not --no-verify"', false],
    ['git commit -m x && git push --no-verify', false],
  ])('lets * stand for any words of %j', (command, expected) =>
    expect(fires({ command: 'git commit * --no-verify' }, { command })).toBe(expected),
  );

  it('reads any text without throwing', () => {
    const piece = fc.constantFrom(
      ...'npm install " \' ` $( ) $HOME { } << EOF \n \\ | && ; ( if do'.split(' '),
      ' ',
    );
    fc.assert(
      fc.property(fc.array(piece), (pieces) => {
        expect(fires({ command: 'yarn add' }, { command: pieces.join('') })).toBe(false);
        expect(matcherFor({ command: pieces.join('') }, SCENE)({ command: 'yarn add' })).toBe(false);
      }),
    );
  });
});

describe('a path trigger', () => {
  it.each([
    ['src/generated/**', { files: ['/shop/src/generated/api/a.ts'] }, true],
    ['src/generated', { files: ['../src/generated/.keep'] }, true],
    ['*.lock', { files: ['yarn.lock'] }, true],
    ['/yarn.lock', { files: ['/shop/yarn.lock'] }, true],
    ['./yarn.lock', { files: ['/shop/yarn.lock'] }, true],
    ['./yarn.lock', { files: ['yarn.lock'] }, false],
    ['/etc/**', { files: ['/etc/hosts'] }, true],
    ['web/(auth)/[id]/**', { files: ['(auth)/[id]/page.tsx'] }, true],
    ['src/generated/**', { command: 'cd ../src && echo x > generated/a.ts' }, true],
    ['dist', { command: 'cd /tmp/other && rm -rf dist' }, false],
    ['web/gen/**', { command: 'cd "$(pwd)" && rm gen/a.ts' }, true],
    ['web/gen/**', { command: 'cd -P gen && rm a.ts' }, true],
    ['package.json', { command: 'cd "$(mktemp -d)" && echo {} > package.json' }, false],
    ['package.json', { command: 'cd $TMPDIR && echo {} > package.json' }, false],
    ['web/gen/**', { command: '(cd api && make); rm gen/a.ts' }, true],
    ['web/gen/**', { command: 'cd api && make && cd - && rm gen/a.ts' }, true],
    ['web/gen/**', { command: '(cd gen && ls); touch a.ts' }, false],
    ['dist', { command: 'sed -i "" s/dist/build/ notes' }, false],
    ['dist', { command: 'sed -i -e s/a/b/ -e s/dist/build/ notes' }, false],
    ['src/generated/**', { files: ['src/generated/a.ts'] }, false],
    ['*.lock', { files: ['/elsewhere/yarn.lock'] }, false],
    ['web/.env', { command: 'echo A=1 >> .env' }, true],
    ['web/.env', { command: "sed -i 's/a/b/' .env" }, true],
    ['web/.env', { command: 'cat .env > /tmp/copy' }, false],
    ['web/.env', { command: 'cp .env /tmp/copy' }, false],
  ])('%s on %j is %s', (path, action, expected) => expect(fires({ path }, action)).toBe(expected));
});

it.each([
  {},
  { command: 'a | b' },
  { command: 'CI=1 npm test' },
  { command: '* install' },
  { path: '../x' },
  { path: 'a\nb' },
])('refuses %j, which could never match as it is meant', (trigger) =>
  expect(() => checkTrigger(trigger)).toThrow(/trigger/),
);
