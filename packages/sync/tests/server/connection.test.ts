import dns from 'node:dns';
import { statSync } from 'node:fs';
import { afterAll, beforeAll, beforeEach, expect, test, vi } from 'vitest';
import { folderAt } from '#testing/memory';
import { turnOn } from '../../src/setup';
import { isSyncOn } from '../../src/state';
import { Cluster, freePort, PASSWORD } from './cluster';
import { Machine, useServer } from './kit';

const server = useServer({ tls: true });
let plain: Cluster;
beforeAll(async () => {
  plain = await Cluster.create();
});
afterAll(() => plain.remove());

// To sync these names are remote hosts. They lead to the test's own servers.
beforeEach(() => {
  const { lookup } = dns;
  const spy = vi.spyOn(dns, 'lookup').mockImplementation((_, ...rest) => lookup('127.0.0.1', ...rest));
  return () => spy.mockRestore();
});

const connect = (url) => turnOn(folderAt(new Machine().dataDir), url);
const remote = (query = '', host = 'db.test') => `${server.url({ host })}?${query}`;
const trusted = () => `sslrootcert=${server.cluster.certificate}`;

test('a remote server must prove who it is, whatever the environment says', async () => {
  Object.assign(process.env, {
    PGSSLMODE: 'disable',
    NODE_TLS_REJECT_UNAUTHORIZED: '0',
    NODE_NO_WARNINGS: '1',
  });
  await expect(connect(remote())).rejects.toThrow(/self.signed certificate.*sslrootcert/);
  await expect(connect(remote(trusted(), 'other.test'))).rejects.toThrow(
    'the name that is in its certificate',
  );
  await expect(connect(plain.url('postgres', { host: 'db.test' }))).rejects.toThrow('Turn TLS on there');
  expect(await server.query("SELECT FROM pg_namespace WHERE nspname = 'hive_mind'")).toEqual([]);
});

test('memory travels over verified TLS', async () => {
  const [laptop, desktop] = [new Machine(), new Machine()];
  for (const { dataDir } of [laptop, desktop])
    expect((await turnOn(folderAt(dataDir), remote(trusted()))).tls).toBe('verify-full');
  await server.query('ALTER TABLE hive_mind.writes ADD ssl boolean');
  await server.query(`CREATE FUNCTION uses_tls() RETURNS boolean LANGUAGE sql AS 'SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()';
    ALTER TABLE hive_mind.writes ALTER ssl SET DEFAULT uses_tls()`);
  laptop.note('Over TLS.');
  await laptop.sync();
  await desktop.sync();
  expect(desktop.texts()).toEqual(['Over TLS.']);
  expect(await server.query('SELECT ssl FROM hive_mind.writes WHERE ssl IS NOT NULL')).toEqual([
    { ssl: true },
  ]);
});

test.each(['PGSSLROOTCERT', 'NODE_EXTRA_CA_CERTS'])(
  'an authority in %s is still trusted when the variable is gone',
  async (name) => {
    const laptop = new Machine();
    process.env[name] = server.cluster.certificate;
    await turnOn(folderAt(laptop.dataDir), remote());
    delete process.env[name];
    laptop.note('Later.');
    expect((await laptop.sync()).pushed.frames).toBe(1);
  },
);

test('the URL can ask for less', async () => {
  expect((await connect(remote('sslmode=require'))).tls).toBe('require');
  expect((await connect(remote(`sslmode=verify-ca&${trusted()}`, 'other.test'))).tls).toBe('verify-ca');
  expect((await connect(`${plain.url('postgres', { host: 'db.test' })}?sslmode=disable`)).tls).toBe(
    'disable',
  );
  await expect(connect(`${plain.url('postgres')}?sslmode=require`)).rejects.toThrow('does not support SSL');
});

test('PG* variables fill in the URL once, and a password among them is not saved', () => {
  const laptop = new Machine();
  const env = {
    PGHOST: '127.0.0.1',
    PGPORT: String(server.cluster.port),
    PGUSER: 'hive',
    PGDATABASE: server.database,
    PGPASSWORD: PASSWORD,
  };
  const init = laptop.cli(['sync', 'init', 'postgres://', '--json'], { env });
  expect(init.json.server).toBe(server.url({ password: '' }));
  expect(init.stderr).toContain('PGPASSWORD is not saved');
  expect(laptop.filesHolding(PASSWORD)).toEqual([]);
  expect(
    laptop.cli(['sync'], { env: { ...env, PGPORT: String(plain.port), PGDATABASE: 'postgres' } }).code,
  ).toBe(0);
  expect(laptop.cli(['sync'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('It asks for a password'),
  });
});

test.each(['.pgpass', 'named'])('the password file %s is read, with no warning', (file) => {
  const laptop = new Machine();
  const path = laptop.write(file, `# mine\r\n127.0.0.1:${server.cluster.port}:*:hive:${PASSWORD}\r\n`, 0o600);
  const env = file === 'named' ? { PGPASSFILE: path } : {};
  expect(laptop.cli(['sync', 'init', server.url({ password: '' })], { env })).toMatchObject({
    code: 0,
    stderr: '',
  });
  expect(laptop.cli(['sync'])).toMatchObject({ code: 0, stderr: '' });
});

test('the password is in one private file, and in no output or log', () => {
  const laptop = new Machine();
  laptop.note('Something.');
  const runs = [
    ['sync', 'init', server.url({ password: `${PASSWORD}x` })],
    ['sync', 'init', server.url({ password: `${PASSWORD}/#` })],
    ['sync', server.url()],
    ['sync', 'init', server.url(), server.url()],
    ['sync', 'init', server.url()],
    ['sync', 'init', server.url(), '--json'],
    ...[
      ['sync'],
      ['sync', 'status'],
      ['sync', 'status', '--json'],
      ['status', '--json'],
      ['config'],
      ['export'],
    ],
  ].map((args) => laptop.cli(args));
  expect(runs.map(({ code }) => code)).toEqual([1, 1, 2, 2, 0, 0, 0, 0, 0, 0, 0, 0]);
  expect(JSON.stringify(runs)).not.toContain(PASSWORD);
  expect(laptop.filesHolding(PASSWORD)).toEqual(['sync/server.json']);
  const modes = laptop
    .files(`${laptop.dataDir}/sync`)
    .map((file) => statSync(`${laptop.dataDir}/sync/${file}`).mode & 0o777);
  expect(new Set(modes)).toEqual(new Set([0o600]));
});

test('a server that cannot be used says why, and sync stays off', async () => {
  const { cluster } = server;
  await server.query(`CREATE ROLE guest LOGIN PASSWORD '${PASSWORD}'`);
  const asGuest = server.url().replace('hive:', 'guest:');
  const { dataDir } = new Machine();
  for (const [url, why] of [
    [server.url({ password: 'wrong' }), 'Check the password'],
    [cluster.url('absent'), 'Create that database first'],
    [cluster.url(await cluster.newDatabase("ENCODING 'LATIN1' TEMPLATE template0")), "ENCODING 'UTF8'"],
    [asGuest, 'the right to create a schema'],
    [`postgres://hive@127.0.0.1:${await freePort()}/memory`, 'ECONNREFUSED'],
  ])
    await expect(turnOn(folderAt(dataDir), url)).rejects.toThrow(why);
  expect(isSyncOn(dataDir)).toBe(false);

  await server.query('CREATE SCHEMA hive_mind AUTHORIZATION guest');
  await turnOn(folderAt(dataDir), asGuest);
  expect(isSyncOn(dataDir)).toBe(true);
});
