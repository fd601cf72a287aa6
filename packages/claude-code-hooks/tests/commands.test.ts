import { existsSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { HostSession, install, installedCommands } from '#testing/host-session';
import { box } from '#testing/isolate';
import { builtCommand } from '#testing/sandbox';
import { claudeCode } from './fixture';

const hooks = (args, env = {}) => box.command('claude-code-hooks', args, { env });
const recordPath = () => join(box.dataDir, 'runtime', 'claude-code', 'install.json');

describe('install', () => {
  it.each([
    [undefined, 0, /! Claude Code was not found/],
    ['2.9.0', 0, /! .* newer than/],
    ['1.0.3', 1, /too old.*--force/],
    ['3.0.0', 1, /new major version.*--force/],
  ])('on version %s exits %i', (version, code, message) => {
    if (version) box.fakeProgram('claude', version);
    expect(hooks(['install'])).toMatchObject({ code, stderr: expect.stringMatching(message) });
    if (code === 0) return;
    expect(box.files()).toEqual([]);
    expect(hooks(['install', '--force']).code).toBe(0);
  });

  it('writes nothing on a dry run', () => {
    expect(hooks(['install', '--dry-run']).stderr).toContain(
      `Would add our hooks to ${box.path(claudeCode.configPath)}`,
    );
    expect(box.files()).toEqual([]);
  });

  it('refuses a config that Claude Code would ignore for its comment, unless forced', () => {
    box.write(claudeCode.configPath, '{\n  // mine\n  "model": "opus"\n}');
    expect(hooks(['install'])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('line 2, has a comment'),
    });
    expect([hooks(['install', '--force']).code, hooks(['verify']).code]).toEqual([0, 1]);
    expect(box.read(claudeCode.configPath)).toContain('// mine');
  });

  it('undoes everything when the proof fails', () => {
    box.write(claudeCode.configPath, '{"model":"opus"}');
    const broken = box.write('broken.cjs', 'process.exit(3)');
    expect(hooks(['install', '--cli-path', broken])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('exited with 3'),
    });
    expect([box.read(claudeCode.configPath), existsSync(box.dataDir)]).toEqual(['{"model":"opus"}', false]);
  });

  it('leaves a working install working when an upgrade fails', () => {
    install(box, claudeCode);
    expect(hooks(['install', '--cli-path', box.write('broken.cjs', 'process.exit(3)')]).code).toBe(1);
    expect(hooks(['verify']).code).toBe(0);
  });

  it('goes through --cli-path, and keeps the turn when that CLI is gone', () => {
    const cli = box.write('cli.cjs', `require(${JSON.stringify(builtCommand('hive-mind-cli'))})`);
    const session = new HostSession(
      box,
      claudeCode,
      install(box, claudeCode, '--cli-path', cli),
      box.folder('shop'),
    );
    rmSync(cli);
    session.turn('No CLI.', 'Spooled.');
    expect(box.files(join(box.dataDir, 'spool'))).toHaveLength(2);
    expect(hooks(['status', '--json']).json).toMatchObject({
      frames: 2,
      problems: [expect.stringContaining('--cli-path')],
    });
  });

  it('never downgrades the runtime', () => {
    install(box, claudeCode);
    box.write(recordPath(), JSON.stringify({ ...JSON.parse(box.read(recordPath())), version: '99.0.0' }));
    expect(hooks(['install']).stderr).toContain('Kept the newer runtime, 99.0.0');
  });

  it('mends a damaged runtime', () => {
    install(box, claudeCode);
    const { build } = JSON.parse(box.read(recordPath()));
    box.write(join(box.dataDir, 'runtime/claude-code', build, 'hooks/claude-code/stop.cjs'), 'syntax error');
    expect(hooks(['verify'])).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('The Stop hook did not start'),
    });
    expect([hooks(['install']).code, hooks(['verify']).code]).toEqual([0, 0]);
  });

  it('remembers a custom data folder for hooks and commands that are not given it', () => {
    hooks(['install'], { HIVE_MIND_DATA_DIR: '~/elsewhere' });
    new HostSession(box, claudeCode, installedCommands(box, claudeCode), box.folder('shop')).turn(
      'Here.',
      'There.',
    );
    expect(hooks(['status', '--json']).json).toMatchObject({ data_dir: box.path('elsewhere'), frames: 2 });
    box.command('hive-mind', ['pause']);
    expect([JSON.parse(box.read('elsewhere/config.json')), existsSync(box.dataDir)]).toMatchObject([
      { paused: true },
      false,
    ]);
  });

  it('honours CLAUDE_CONFIG_DIR, and serves two config folders from one runtime', () => {
    const work = { CLAUDE_CONFIG_DIR: box.path('work') };
    hooks(['install'], work);
    expect([existsSync(box.path('work/settings.json')), existsSync(box.path('.claude'))]).toEqual([
      true,
      false,
    ]);
    hooks(['install']);
    expect(hooks(['uninstall', '--here', '--purge', '--yes'])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('still use it'),
    });
    expect(hooks(['verify'], work).code).toBe(0);
  });
});

describe('uninstall', () => {
  it("keeps memory unless --purge is confirmed, and never takes another program's files", () => {
    install(box, claudeCode);
    box.cli(['remember', 'Keep me.']);
    const theirs = [
      'bin/their-tool',
      'config.json',
      'logs/their.log',
      'personal.mind',
      'workspaces/a/workspace.mind',
    ].map((file) => join(file));
    for (const file of theirs) box.write(join(box.dataDir, file), '{"theirs": 1}');
    expect([hooks(['uninstall', '--purge']).code, hooks(['verify']).code]).toEqual([2, 0]);
    hooks(['uninstall']);
    expect(box.frames()).toHaveLength(1);
    hooks(['uninstall', '--purge', '--yes']);
    expect(box.files(box.dataDir)).toEqual(theirs);
  });

  it('removes our entries even with the data folder gone', () => {
    box.write(claudeCode.configPath, '{\n  "model": "opus"\n}\n');
    install(box, claudeCode);
    rmSync(box.dataDir, { recursive: true });
    hooks(['uninstall']);
    expect([box.read(claudeCode.configPath), existsSync(box.dataDir)]).toEqual([
      '{\n  "model": "opus"\n}\n',
      false,
    ]);
  });
});

describe('verify', () => {
  it.each([
    ['a hook is missing', (config) => delete config.hooks.PreCompact, 'lacks our PreCompact hook'],
    ['hooks are disabled', (config) => Object.assign(config, { disableAllHooks: true }), 'disableAllHooks'],
    [
      'a command is altered',
      ({ hooks: { Stop } }) =>
        Object.assign(Stop[0].hooks[0], { command: `exit 0 && ${Stop[0].hooks[0].command}` }),
      'Stop hook did not start',
    ],
    ['the store is damaged', () => box.write('.hive-mind/global.mind', 'garbage'.repeat(999)), '--repair'],
    ['settings do not parse', () => box.write('.hive-mind/config.json', '{'), 'not valid JSON'],
  ])('exits 1 when %s', (_, damage, message) => {
    install(box, claudeCode);
    const config = JSON.parse(box.read(claudeCode.configPath));
    damage(config);
    box.write(claudeCode.configPath, JSON.stringify(config));
    expect(hooks(['verify'])).toMatchObject({ code: 1, stdout: expect.stringContaining(message) });
  });
});

it('status shows the last capture, and warns of transcripts that are newer', () => {
  const session = new HostSession(box, claudeCode, install(box, claudeCode), box.folder('shop'));
  session.turn('Captured.', 'Yes.');
  expect(hooks(['status', '--json']).json).toMatchObject({
    last_capture: box.frames()[1].created_at,
    warnings: [],
  });
  expect(hooks(['status']).stdout).toMatch(/latest message .*; hooks last ran /);
  const later = new Date(Date.now() + 3_600_000);
  utimesSync(session.transcriptPath, later, later);
  expect(hooks(['status']).stdout).toContain('transcripts newer than our last capture');
});

it('exports install, uninstall, verify and status', async () => {
  const script = `const api = await import(${JSON.stringify(new URL('../dist/index.js', import.meta.url).href)});
    console.log(JSON.stringify([(await api.install()).ok, (await api.verify()).ok, (await api.status()).installed,
      (await api.uninstall()).ok, (await api.status()).installed]));`;
  expect(box.run(process.execPath, ['--input-type=module', '-e', script]).json).toEqual([
    true,
    true,
    true,
    true,
    false,
  ]);
});
