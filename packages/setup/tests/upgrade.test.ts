import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { installedHosts, openDatabase, readInstallRecord, SCHEMA_VERSION } from '@hive-mind/core';
import { VERSION } from '@hive-mind/kit';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { HostSession, installedCommands } from '#testing/host-session';
import { box } from '#testing/isolate';
import { builtCommand, Sandbox } from '#testing/sandbox';
import { claudeCode } from '../../claude-code-hooks/tests/fixture';
import { codex } from '../../codex-hooks/tests/fixture';
import { opencode } from '../../opencode-hooks/tests/fixture';
import { copyAsVersion } from './other-version';

const LATER = '99.0.0';
const downloads = new Sandbox();
let laterScript: string;
beforeAll(() => {
  laterScript = copyAsVersion(downloads.path('later'), LATER, 'CREATE TABLE later (x)');
});
afterAll(() => downloads.remove());

const runner = (script) => (args, options?) => box.run(process.execPath, [script(), ...args], options);
const current = runner(() => builtCommand('hive-mind'));
const later = runner(() => laterScript);

function succeeds(ran) {
  expect(ran.code, ran.stderr).toBe(0);
  return ran;
}
const outcomes = ({ json }) =>
  json.folders.flatMap(({ hosts }) => hosts.map(({ host, outcome }) => `${host} ${outcome}`));
const versions = (dataDir = box.dataDir) =>
  Object.fromEntries(installedHosts(dataDir).map(({ name, version }) => [name, version]));
const session = (fixture) =>
  new HostSession(box, fixture, installedCommands(box, fixture), box.folder('shop'));
/** A reader leaves SQLite's two side files behind, and every command adds a line to its log. */
const snapshot = (skipped = /-shm$|-wal$|cli\.log$/) =>
  Object.fromEntries(
    box
      .files()
      .flatMap((file) => (skipped.test(file) ? [] : [[file, readFileSync(box.path(file), 'latin1')]])),
  );
function changedSince(before) {
  const now = snapshot();
  return Object.keys({ ...before, ...now }).filter((file) => before[file] !== now[file]);
}
const hostFiles = () => snapshot(/^\.hive-mind|^vault|hive-mind\.js$/);

function schemaOf(path) {
  const db = openDatabase(path, { readOnly: true, timeout: 0 });
  const { user_version } = db.prepare('PRAGMA user_version').get();
  db.close();
  return user_version;
}

it('brings hooks, plugins, servers, commands and every store to the later version, and loses nothing', () => {
  const original = '{ "model":  "opus" }';
  box.write(claudeCode.configPath, original);
  succeeds(current(['install', 'claude-code', 'opencode', 'zed']));
  session(claudeCode).turn('We decided on integer cents.', 'Done.');
  const vault = box.folder('vault');
  box.settings({ own_store: [vault] });
  succeeds(box.cli(['remember', 'The vault opens at nine.'], { cwd: vault }));
  session(claudeCode).prompt('Never deploy on a Friday.');
  const stores = [join(box.dataDir, 'global.mind'), join(vault, '.hive-mind', 'workspace.mind')];
  const [before, configs] = [snapshot(), hostFiles()];
  const oldBuild = readInstallRecord(box.dataDir, 'hive-mind-cli').build;

  const plan = succeeds(later(['upgrade', '--dry-run', '--json']));
  expect(plan.stderr.match(/Would back up .* and migrate/g)).toHaveLength(2);
  expect(changedSince(before)).toEqual([]);

  const done = succeeds(later(['upgrade', '--json']));
  expect(outcomes(done)).toEqual(['claude-code upgraded', 'opencode upgraded', 'zed upgraded']);
  expect(outcomes(plan)).toEqual(outcomes(done));
  expect(done.stderr).not.toContain('only spool');
  expect(versions()).toEqual({ 'claude-code': LATER, opencode: LATER, zed: LATER });
  expect(stores.map(schemaOf)).toEqual([SCHEMA_VERSION + 1, SCHEMA_VERSION + 1]);
  expect(box.files(join(box.dataDir, 'backups')).filter((name) => name.endsWith('.mind'))).toHaveLength(2);
  expect(hostFiles()).toEqual(configs);
  expect(session(opencode).open()).toMatch(/Friday[\s\S]*integer cents/);
  // A server that was running may still load a part of its build.
  expect(existsSync(join(box.dataDir, 'runtime', 'hive-mind-cli', oldBuild))).toBe(true);

  const upgraded = snapshot();
  expect(outcomes(succeeds(current(['upgrade', '--json'])))).toEqual([
    'claude-code kept-newer',
    'opencode kept-newer',
    'zed kept-newer',
  ]);
  expect(changedSince(upgraded)).toEqual([]);
  succeeds(later(['uninstall', 'claude-code']));
  expect(box.read(claudeCode.configPath)).toBe(original);
});

it("finds each config folder and data folder from a shell that has other variables, and keeps each one's choices", () => {
  const elsewhere = box.path('data');
  succeeds(current(['install', 'claude-code', '--instructions', '--warm']));
  succeeds(
    current(['install', 'claude-code', '--no-mcp', '--guard-edits'], { env: { CLAUDE_CONFIG_DIR: 'work' } }),
  );
  succeeds(current(['install', 'gemini', '--no-mcp', '--data-dir', elsewhere]));
  succeeds(current(['install', 'codex', '--data-dir', elsewhere], { env: { CODEX_HOME: '~/cx' } }));
  const configs = snapshot(/^\.hive-mind|^data/);

  const shell = { cwd: box.folder('shop'), env: { CLAUDE_CONFIG_DIR: box.path('unused') } };
  const only = succeeds(later(['upgrade', '--json', '--dry-run', '--data-dir', elsewhere], shell));
  expect(outcomes(only)).toEqual(['codex upgraded', 'gemini upgraded']);
  const { json } = succeeds(later(['upgrade', '--json'], shell));
  expect(json.folders.flatMap(({ hosts }) => hosts.map(({ config }) => config)).sort()).toEqual(
    ['.claude/settings.json', '.gemini/settings.json', 'cx/hooks.json', 'work/settings.json'].map((path) =>
      box.path(path),
    ),
  );
  expect([versions(), versions(elsewhere)]).toEqual([
    { 'claude-code': LATER },
    { codex: LATER, gemini: LATER },
  ]);
  expect(snapshot(/^\.hive-mind|^data/)).toEqual(configs);
});

it('goes on past a broken config and a host of an unknown version, and leaves off what the user turned off', () => {
  succeeds(current(['install', 'claude-code', 'codex', 'gemini', 'cursor', 'openclaw']));
  box.write(claudeCode.configPath, '{ "hooks": ');
  box.fakeProgram(codex.program, 'codex-cli 7.0.0');
  box.write('.gemini/settings.json', '{}');
  box.write('.cursor/hooks.json', '{ "version": 1 }');
  box.write(
    '.openclaw/openclaw.json',
    box.read('.openclaw/openclaw.json').replace('"enabled": true', '"enabled": false'),
  );
  const configs = hostFiles();

  const ran = later(['upgrade']);
  expect(ran.code).toBe(1);
  expect(ran.stdout).toMatch(/Claude Code +failed[\s\S]*Codex +\S+ to 99\.0\.0[\s\S]*Gemini CLI +skipped/);
  expect(ran.stderr).toContain(`✗ ${box.path(claudeCode.configPath)}`);
  expect(versions()).toEqual({
    'claude-code': VERSION,
    codex: LATER,
    gemini: VERSION,
    cursor: VERSION,
    openclaw: VERSION,
  });
  expect(hostFiles()).toEqual(configs);
});

it('leaves the old version working while the store cannot be migrated', () => {
  succeeds(current(['install', 'claude-code', '--no-mcp']));
  const holder = openDatabase(join(box.dataDir, 'global.mind'), { readOnly: false, timeout: 0 });
  holder.exec('BEGIN IMMEDIATE');
  expect(later(['upgrade'])).toMatchObject({ code: 1, stderr: expect.stringMatching(/✗ .* is locked/) });
  holder.exec('ROLLBACK');

  expect([versions(), readInstallRecord(box.dataDir, 'hive-mind').version]).toEqual([
    { 'claude-code': VERSION },
    VERSION,
  ]);
  session(claudeCode).turn('We decided on integer cents.', 'Done.');
  expect(session(claudeCode).open()).toContain('integer cents');
});

it('upgrades the commands where only they are installed, and says when there is nothing later', () => {
  succeeds(current(['install', '--print']));
  expect(succeeds(current(['upgrade'])).stdout).toContain('downloads nothing');
  succeeds(later(['upgrade']));
  expect(readInstallRecord(box.dataDir, 'hive-mind').version).toBe(LATER);
});

it('installs nothing afresh, even for a config that came from another machine', () => {
  expect([later(['upgrade']).code, box.files()]).toEqual([1, []]);
  succeeds(current(['install', 'gemini']));
  rmSync(box.dataDir, { recursive: true });
  expect([outcomes(later(['upgrade', '--json'])), existsSync(box.dataDir)]).toEqual([
    ['gemini skipped'],
    false,
  ]);
});
