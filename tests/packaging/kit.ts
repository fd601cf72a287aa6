// `npm run test:packaging` packs a release, and then runs these tests on it.
import { readdirSync, rmSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { VERSION } from '@hive-mind/kit';
import { expect } from 'vitest';
import { HostSession, installedCommands } from '#testing/host-session';
import { box } from '#testing/isolate';
import { IS_WINDOWS, OUTER_ENV, REPO } from '#testing/sandbox';
import { FIXTURES } from '../conformance/each-host';

export const released = (...parts) => join(REPO, 'dist', 'release', ...parts);
export const tarball = (name) => released('npm', `hive-mind-${name}-${VERSION}.tgz`);
export const wheel = () => released('pypi', readdirSync(released('pypi'))[0]);

export function succeeds(ran) {
  expect(ran.code, ran.stderr || ran.stdout).toBe(0);
  return ran;
}

/** npm needs the machine's PATH, and its way to a registry. Its cache, like the home, is the sandbox's. */
const NETWORK =
  /^(?:PATH|NODE_EXTRA_CA_CERTS|SSL_CERT_FILE|(?:HTTPS?|NO)_PROXY|npm_config_(?:registry|cafile|userconfig))$/i;

export function npm(line: string, cwd: string) {
  const env = Object.fromEntries(Object.entries(OUTER_ENV).filter(([name]) => NETWORK.test(name)));
  // The sandbox's stand-ins come first, so no host that is installed on this machine is started.
  for (const fixture of FIXTURES) box.fakeProgram(fixture.program, fixture.versionOutput);
  const PATH = [box.bin, env.PATH ?? env.Path].join(delimiter);
  const quiet = { npm_config_audit: 'false', npm_config_fund: 'false', npm_config_update_notifier: 'false' };
  return succeeds(box.run(line, [], { cwd, shell: true, env: { ...env, ...quiet, Path: undefined, PATH } }));
}

export function cloneHead() {
  box.git(box.home, 'clone', '--quiet', REPO, 'clone');
  return box.path('clone');
}

/** Gives a new folder that has only this installed. */
export function installInEmptyFolder(what: string, flags = '--offline'): string {
  box.write('app/package.json', '{"private": true}');
  npm(`npm install ${flags} "${what}"`, box.path('app'));
  return box.path('app');
}

/** A command as npm has linked it. */
export function linked(app: string, name: string) {
  const program = join(app, 'node_modules', '.bin', name);
  return IS_WINDOWS ? [box.env.ComSpec, '/c', `${program}.cmd`] : [program];
}

/** A command as install has left it in the data folder. */
export function launcher(name: string) {
  const program = join(box.dataDir, 'bin', name);
  return IS_WINDOWS ? [process.execPath, `${program}.cjs`] : [program];
}

export function run([program, ...first], args, options?) {
  return box.run(program, [...first, ...args], options);
}

export function remove(...folders) {
  for (const folder of folders) rmSync(folder, { recursive: true, maxRetries: 3 });
}

export function expectHooksToWork(fixture, commands = installedCommands(box, fixture)) {
  const session = () => new HostSession(box, fixture, commands, box.folder(`shop-${fixture.id}`));
  session().turn('We decided on integer cents.', 'Done.');
  expect(session().open()).toContain('integer cents');
}
