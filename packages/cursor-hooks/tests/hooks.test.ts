import { existsSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { HostSession, install } from '#testing/host-session';
import { box } from '#testing/isolate';
import { claudeCode } from '../../claude-code-hooks/tests/fixture';
import { cursor, sample } from './fixture';

const contents = () => box.frames().map((frame) => frame.content);
const harvest = () => box.cli(['harvest', '--json']).json;

function installed() {
  const commands = install(box, cursor);
  return (cwd = box.folder('shop')) => new HostSession(box, cursor, commands, cwd);
}

it('writes a version, documented events and documented keys only, and warns of an unknown version', () => {
  box.fakeProgram('agent', '2027.10.10-abcdef0');
  expect(box.command('cursor-hooks', ['install'])).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('! Cursor 2027.10.10 is not'),
  });
  const { version, hooks, ...rest } = JSON.parse(box.read(cursor.configPath));
  const documented =
    'sessionStart sessionEnd beforeSubmitPrompt afterAgentResponse afterFileEdit postToolUse preCompact stop'.split(
      ' ',
    );
  expect([version, rest, Object.keys(hooks).filter((event) => !documented.includes(event))]).toEqual([
    1,
    {},
    [],
  ]);
  expect(new Set(Object.values(hooks).flat().flatMap(Object.keys))).toEqual(
    new Set(['command', 'timeout', 'matcher']),
  );
});

it('gets the briefing through, whether session start is lost or comes late', () => {
  const session = installed();
  session().turn('We decided on Postgres.', 'Done.');
  const [lossy, late] = [session(), session()];
  expect(
    [lossy.start(), lossy.prompt('hi'), lossy.prompt('hello')].map((text) => text.includes('Postgres')),
  ).toEqual([true, true, false]);
  expect([late.prompt('hi').includes('Postgres'), late.start()]).toEqual([true, '']);
});

it('keeps the last of several responses as the reply, with all that the turn did', () => {
  const only = installed()();
  only.prompt('Fix it.');
  only.reply('Looking.', { file: box.path('shop/a.ts') });
  only.reply('Fixed.', { file: box.path('shop/b.ts') });
  expect(box.frames()).toMatchObject([
    { content: 'Fix it.' },
    { content: 'Fixed.', files: ['a.ts', 'b.ts'] },
  ]);
  expect(harvest().added).toBe(0);
});

it("does not double a reply that the hook was given with the turn's earlier messages", () => {
  const only = installed()();
  only.unseenTurn('Fix it.', 'Fixed the cart.');
  const [turn] = only.turns;
  only.fire([
    ...cursor.prompt(only, turn),
    ...cursor.reply(only, { ...turn, reply: 'Looking.\nFixed the cart.' }),
  ]);
  expect(harvest()).toMatchObject({ added: 0, duplicates: 2 });
});

describe('at the end of a session', () => {
  it('imports print mode from its transcript, once, as scripted', () => {
    const only = installed()();
    only.unseenTurn('From a script.', 'Answered.');
    only.fire([sample('sessionEnd.cli-print', only), sample('sessionEnd.cli-print', only)]);
    const [prompt, reply, ...rest] = box.frames();
    expect([reply.parent, reply.scripted, rest, harvest().added]).toEqual([prompt.id, true, [], 0]);
  });

  it('adds nothing to an interactive one', () => {
    const only = installed()();
    only.turn('continue', 'Done.');
    only.turn('continue', 'Done.');
    only.fire([sample('sessionEnd', only)]);
    expect(contents()).toHaveLength(4);
  });

  it('keeps print mode out of a later harvest when it ran disabled', () => {
    const only = Object.assign(installed()(), { options: { env: { HIVE_MIND_DISABLE: '1' } } });
    only.unseenTurn('A narwhal.', 'Another narwhal.');
    only.fire([sample('sessionEnd.cli-print', only)]);
    expect([harvest().skipped, box.filesHolding('narwhal')]).toEqual([2, []]);
  });
});

it('files Windows paths, no root and several roots, and never stores the email', () => {
  const session = installed();
  const ask = (fields, name = 'beforeSubmitPrompt') => session().fire([sample(name, session(), fields)]);
  ask({ workspace_roots: ['/c:/Users/dev/shop-api'] }, 'beforeSubmitPrompt.windows');
  ask({ workspace_roots: [] });
  ask({ workspace_roots: [box.folder('first'), box.folder('second')] });
  box.settings({ exclude: ['~/second'] });
  ask({ workspace_roots: [box.folder('first'), box.folder('second')], prompt: 'A narwhal.' });
  expect(box.frames().map((frame) => frame.project.replaceAll('\\', '/'))).toEqual([
    'C:/Users/dev/shop-api',
    'source:cursor',
    box.path('first').replaceAll('\\', '/'),
  ]);
  expect([...box.filesHolding('dev@example.com'), ...box.filesHolding('narwhal')]).toEqual([]);
});

describe("when Cursor runs Claude Code's hooks", () => {
  const AS_CLAUDE = {
    sessionStart: 'SessionStart',
    beforeSubmitPrompt: 'UserPromptSubmit',
    stop: 'Stop',
    preCompact: 'PreCompact',
  };
  function throughClaude() {
    const commands = install(box, claudeCode);
    return (payload) =>
      box.run(commands[AS_CLAUDE[payload.hook_event_name]], [], {
        shell: true,
        input: JSON.stringify(payload),
      }).stdout;
  }

  it("with both installed, a turn is stored and briefed once, as Cursor's", () => {
    const only = installed()();
    const claude = throughClaude();
    box.cli(['remember', 'We decided on Postgres.'], { cwd: only.cwd });
    expect(only.turn('Fix it.', 'Fixed.')).toContain('Postgres');
    expect(
      [...cursor.start(only), ...cursor.prompt(only, only.turns[0]), sample('stop', only)].map(claude),
    ).toEqual(['', '', '']);
    expect(box.frames().map((frame) => frame.host)).toEqual(['cli', 'cursor', 'cursor']);
  });

  it("with only those, what arrives is stored as Cursor's, and their install says so", () => {
    box.folder('.cursor');
    expect(box.command('claude-code-hooks', ['install']).stderr).toContain("stored, as Cursor's");
    const only = new HostSession(box, cursor, {}, box.folder('shop'));
    only.unseenTurn('Fix it.', 'Fixed.');
    [...cursor.prompt(only, only.turns[0]), sample('stop', only)].forEach(throughClaude());
    expect(box.frames()).toMatchObject([{ host: 'cursor', content: 'Fix it.', project: only.cwd }]);
    expect(harvest()).toMatchObject({ added: 1, duplicates: 1 });
  });
});

it('writes a rules file only when asked, and takes it back on forget and uninstall', () => {
  const session = installed();
  const rules = box.path('shop/.cursor/rules/hive-mind.mdc');
  session().turn('We decided on Postgres.', 'Done.');
  session().turn('Never commit to main.', 'Done.');
  session().start();
  expect(existsSync(rules)).toBe(false);

  box.cli(['config', 'set', 'rules_file', 'true']);
  session().start();
  expect(box.read(rules)).toMatch(/^---\nalwaysApply: true\n---\n[\s\S]*Postgres/);
  box.cli(['forget', '--match', 'Postgres', '--yes']);
  expect(existsSync(rules)).toBe(false);
  session().start();
  expect(box.read(rules)).not.toContain('Postgres');
  box.command('cursor-hooks', ['uninstall']);
  expect(existsSync(rules)).toBe(false);
});
