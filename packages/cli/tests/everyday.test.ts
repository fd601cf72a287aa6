import { stripVTControlCharacters } from 'node:util';
import { setPinned } from '@hive-mind/core';
import { describe, expect, it } from 'vitest';
import { answering, SCRIPT } from '#testing/answering';
import { box } from '#testing/isolate';
import { openAsUser } from '#testing/memory';
import { builtCommand, which } from '#testing/sandbox';
import { daysAgo, note, shop, spoolTurn } from '../../core/tests/kit';

const hiveMind = (...args) => box.command('hive-mind', args, { cwd: shop() });
const remember = (text) => hiveMind('remember', text, '--json').json.ids[0];

it('shows the project at a glance, and makes no file to do so', () => {
  expect(hiveMind()).toMatchObject({ code: 0, stdout: expect.stringContaining('hive-mind setup') });
  expect(box.files()).toEqual([]);
  spoolTurn('Never deploy the storefront on Fridays.', 'Noted.');
  expect(hiveMind().stdout).toMatch(/Latest sessions\n.*codex.*Never deploy.*\n\nRules\n.*Never deploy/);
});

it('leads its help with the everyday commands, and knows the usual names', () => {
  expect(hiveMind('--help').stdout).toMatch(/help for command\n\nEveryday:\n {2}setup.*\n(?:.+\n){11}\n/);
  expect(hiveMind('doctor')).toEqual(hiveMind('verify'));
});

it('takes the start of an id, and says when a pin was not there', () => {
  const id = remember('Deploys go out on Tuesdays.');
  const start = id.slice(0, 5);
  expect(['unpin', 'pin', 'unpin'].map((name) => hiveMind(name, start).stdout)).toEqual([
    `${id} was not pinned.\n`,
    `Pinned ${id}.\n`,
    `Unpinned ${id}.\n`,
  ]);
  expect(hiveMind('show', start, '--json').json.id).toBe(id);
  expect(hiveMind('forget', start)).toMatchObject({ code: 2, stderr: expect.stringContaining(id) });
  expect([hiveMind('forget', start, '--yes').code, box.frames().length]).toEqual([1, 1]);
});

it("suggests a near spelling from this project's words alone", () => {
  remember('The storefront runs on Kubernetes.');
  expect(hiveMind('search', 'kubrenetes').stdout).toContain('Did you mean "kubernetes"?');
  expect(box.cli(['search', 'kubrenetes'], { cwd: box.folder('blog') }).stdout).not.toContain('Did you mean');
});

it('completes commands and flags', () => {
  for (const shell of ['bash', 'zsh', 'fish'])
    expect(hiveMind('completions', shell).stdout).toContain('hive-mind complete --');
  const complete = (...words) => hiveMind('complete', '--', ...words).stdout.match(/^\S+(?=\t)/gm);
  expect([complete('dig'), complete('rules', 'add', '--bl')]).toEqual([['digest'], ['--block']]);
});

describe.skipIf(!SCRIPT)('at a terminal', () => {
  const atTerminal = (words, options = {}) =>
    box.run(
      SCRIPT,
      [
        '-qec',
        `${which('stty')} cols 40; "${process.execPath}" "${builtCommand('hive-mind')}" ${words}`,
        '/dev/null',
      ],
      { cwd: shop(), ...options, env: { TERM: 'xterm', ...options.env } },
    ).stdout;

  it('highlights and wraps a hit, and keeps its lines', () => {
    remember('Deploys of the storefront go out on Tuesdays, after the backup.\nNobody deploys in December.');
    const shown = atTerminal('search deploy');
    expect(shown).toContain('\u001b[33mDeploys\u001b[39m');
    expect(stripVTControlCharacters(shown).split('\r\n').slice(1)).toEqual([
      '  Deploys of the storefront go out on',
      '  Tuesdays, after the backup.',
      '  Nobody deploys in December.',
      '',
    ]);
    expect(
      atTerminal('search deploy', { env: { NO_COLOR: '1' } }) + hiveMind('search', 'deploy').stdout,
    ).not.toContain('\u001b');
  });

  it.each([
    ['y', 'active'],
    ['n', 'dismissed'],
  ])('offers a rule whose file is gone once, and takes "%s"', (answer, status) => {
    box.repo('shop');
    box.write('shop/tariff.js', '');
    Object.assign(box.env, { GIT_COMMITTER_DATE: daysAgo(9) });
    box.git(shop(), 'add', '.');
    box.git(shop(), 'commit', '-m', 'Begin');
    hiveMind('rules', 'add', 'Read prices from tariff.js.');
    box.git(shop(), 'rm', 'tariff.js');
    const review = () => atTerminal('rules review', { input: `${answer}\n` });
    expect(review()).toContain('tariff.js is gone from this checkout');
    expect(hiveMind('rules', '--all', '--json').json.rules).toMatchObject([{ status }]);
    expect(review()).not.toContain('gone');
  });
});

it.skipIf(!SCRIPT)('asks again in a review, until it gets one of its letters', async () => {
  spoolTurn("Don't use lodash in the storefront.", 'Noted.');
  const { screen, unanswered } = await answering(box, 'rules review', ['x', '', 'y'], shop());
  expect([unanswered, screen.trimEnd().split('\n').at(-1)]).toEqual([[], '1 accepted.']);
});

it('refuses a personal pin for which some project has no room', () => {
  const memory = openAsUser(box.dataDir);
  for (let n = 0; n < 20; n++) setPinned(memory, note(memory, `Note ${n}`), true);
  const id = note(memory, 'Answer briefly.', { personal: true });
  memory.close();
  expect(box.cli(['pin', id])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`Unpin one in ${shop()}`),
  });
});
