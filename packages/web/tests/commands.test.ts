import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, rmSync, statSync } from 'node:fs';
import { createServer } from 'node:net';
import { promisify } from 'node:util';
import { generate } from 'selfsigned';
import { expect, onTestFinished, test } from 'vitest';
import { box } from '#testing/isolate';
import { builtCommand, IS_WINDOWS } from '#testing/sandbox';
import { recordPath } from '../src/state';
import { send, web } from './kit';

const RECORD = '.hive-mind/web/console.json';
const answers = (url) =>
  send(url).then(
    () => true,
    () => false,
  );
const gone = (url) => expect.poll(() => answers(url), { timeout: 10_000 }).toBe(false);

test('web starts one console, says how to use it, and down stops it', async () => {
  const first = web();
  expect(first).toMatchObject({
    reused: false,
    lan: false,
    url: expect.stringMatching(/^http:\/\/127\.0\.0\.1:/),
  });
  if (!IS_WINDOWS) expect(statSync(box.path(RECORD)).mode & 0o777).toBe(0o600);

  const { stdout, stderr } = box.cli(['web', '--lan']);
  for (const part of ['already', first.url, first.pid, first.log, 'hive-mind-cli down'])
    expect(stdout).toContain(String(part));
  expect(stderr).toContain('started with other options');

  expect(box.cli(['down', '--json']).json).toEqual({ stopped: true, pid: first.pid });
  expect(await answers(first.origin)).toBe(false);
  expect(box.cli(['down'])).toMatchObject({ code: 0, stdout: 'The console is not running.\n' });
  expect(box.filesHolding(first.token)).toEqual([]);
  expect(web().token).not.toBe(first.token);
});

test('commands that race start one console', async () => {
  const args = [builtCommand('hive-mind-cli'), 'web', '--port', '0', '--json'];
  const racers = await Promise.all(
    [1, 2, 3].map(() => promisify(execFile)(process.execPath, args, { env: box.env })),
  );
  const started = racers.map(({ stdout }) => JSON.parse(stdout));
  expect(new Set(started.map(({ url }) => url)).size).toBe(1);
  expect(started.filter(({ reused }) => !reused)).toHaveLength(1);
});

test('down leaves alone the process that has a dead console’s id', async () => {
  const { pid, origin } = web();
  process.kill(pid, 'SIGKILL');
  await gone(origin);
  const bystander = execFile(process.execPath, ['-e', 'process.stdin.pipe(process.stdout)']);
  onTestFinished(() => void bystander.kill());
  box.write(RECORD, JSON.stringify({ ...JSON.parse(box.read(RECORD)), pid: bystander.pid }));

  expect(box.cli(['down', '--json']).json).toEqual({ stopped: false });
  bystander.stdin.write('alive');
  expect(await once(bystander.stdout, 'data')).toEqual(['alive']);
});

test('a killed console’s record is not reused, and a console goes with its data folder', async () => {
  const killed = web();
  process.kill(killed.pid, 'SIGKILL');
  await gone(killed.origin);
  const next = web();
  expect(next.reused).toBe(false);
  rmSync(box.path(IS_WINDOWS ? RECORD : '.hive-mind'), { recursive: true });
  await gone(next.origin);
  expect(existsSync(box.dataDir)).toBe(IS_WINDOWS);
});

test('a port that is taken, or is no port, gets a clear refusal', async () => {
  const other = createServer().listen(0, '127.0.0.1');
  onTestFinished(() => void other.close());
  await once(other, 'listening');
  const { port } = other.address();
  expect(box.cli(['web', '--port', String(port)])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`Port ${port} is in use`),
  });
  expect(box.cli(['web', '--port', '65536']).code).toBe(2);
});

// Only Linux has a second loopback address without being asked.
test.runIf(process.platform === 'linux').each([
  [[], 'listening'],
  [['--lan'], 'EADDRINUSE'],
])('with %j, another address of this machine gives %s on its port', async (flags, outcome) => {
  const other = createServer().listen(web(...flags).port, '127.0.0.2');
  onTestFinished(() => void other.close());
  expect(
    await once(other, 'listening').then(
      () => 'listening',
      ({ code }) => code,
    ),
  ).toBe(outcome);
});

test('--lan serves HTTPS with the certificate whose fingerprint it prints, and keeps that for the next start', async () => {
  const { origin, fingerprint, lan_urls } = web('--lan');
  expect((await send(origin)).certificate.fingerprint256).toBe(fingerprint);
  await expect(send(origin.replace('https', 'http'))).rejects.toThrow();
  const { stdout } = box.cli(['web']);
  expect(stdout).toContain(fingerprint);
  expect(stdout.includes('▀'), 'a QR code').toBe(lan_urls.length > 0);
  expect(lan_urls.filter((url) => !url.startsWith('https://'))).toEqual([]);
  box.cli(['down']);
  expect(web('--lan').fingerprint).toBe(fingerprint);
});

test("it takes the user's certificate and answers to its names, and says what is wrong with a bad one", async () => {
  const { cert, private: key } = await generate([], {
    keyType: 'ec',
    extensions: [{ name: 'subjectAltName', altNames: [{ type: 2, value: 'desk.example.test' }] }],
  });
  const [certFile, keyFile] = [box.write('cert.pem', cert), box.write('key.pem', key)];
  expect(box.cli(['web', '--cert', certFile]).stderr).toContain('go together');
  expect(box.cli(['web', '--port', '0', '--cert', certFile, '--key', certFile]).stderr).toContain(
    'a certificate and its own key',
  );
  expect(box.cli(['web', '--port', '0', '--cert', 'lost.pem', '--key', keyFile]).stderr).toContain(
    'lost.pem',
  );
  const { origin } = web('--cert', certFile, '--key', keyFile);
  const statuses = ['desk.example.test', 'other.example.test'].map(
    async (host) => (await send(origin, { headers: { host } })).status,
  );
  expect(await Promise.all(statuses)).toEqual([200, 403]);
});

test('the installed copy serves the page, and uninstall --purge stops it and leaves nothing', async () => {
  box.command('hive-mind', ['install', 'claude-code']);
  const launcher = box.path('.hive-mind/bin/hive-mind');
  const args = ['web', '--port', '0', '--json'];
  const { url } = (
    IS_WINDOWS ? box.run(process.execPath, [`${launcher}.cjs`, ...args]) : box.run(launcher, args)
  ).json;
  const { origin, searchParams } = new URL(url);
  const headers = { authorization: `Bearer ${searchParams.get('token')}` };
  expect((await send(`${origin}/page.js`, { headers })).text).toContain('Search memory');
  expect((await send(`${origin}/api/health`, { headers })).status).toBe(200);

  expect(box.command('hive-mind', ['uninstall', '--purge', '--yes']).code).toBe(0);
  expect(await answers(origin)).toBe(false);
  expect(box.files(box.dataDir)).toEqual([]);
});

test('uninstalling every host stops the console, and uninstalling one does not', async () => {
  const { origin } = new URL(box.command('hive-mind', ['web', '--port', '0', '--json']).json.url);
  box.command('hive-mind', ['uninstall', 'codex']);
  expect(await answers(origin)).toBe(true);
  expect(box.command('hive-mind', ['uninstall']).stderr).toContain('Stopped the console.');
  expect(await answers(origin)).toBe(false);
});

test('uninstall takes the hooks out although the console cannot be stopped', () => {
  box.folder('.codex');
  expect(box.command('hive-mind', ['install', 'codex']).code).toBe(0);
  mkdirSync(recordPath(box.dataDir), { recursive: true });
  expect(box.command('hive-mind', ['uninstall']).stderr).toContain('Could not stop the console');
  expect(box.files(box.path('.codex'))).toEqual([]);
});
