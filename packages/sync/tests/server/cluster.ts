// A throwaway PostgreSQL cluster, on a free loopback port and no socket.
import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { listDir } from '@hive-mind/shim-core/internal';
import { Client } from 'pg';
import { which } from '../../../../scripts/testing/sandbox';

export const PASSWORD = 'quokka-lantern-41';
const USER = 'hive';
const DEBIAN = '/usr/lib/postgresql';
const START_MS = 60_000;

function program(name: string): string {
  const newest = listDir(DEBIAN).sort((a, b) => Number(b) - Number(a));
  const path = [...newest.map((version) => join(DEBIAN, version, 'bin', name)), which(name) ?? ''].find(
    existsSync,
  );
  if (!path) throw new Error(`${name} was not found. Install PostgreSQL: on Debian, the package postgresql.`);
  return path;
}

/** PostgreSQL refuses to run as root. */
function owner(): { uid: number; gid: number } | undefined {
  if (process.getuid?.() !== 0) return undefined;
  const id = (flag: string) => Number(execFileSync(program('id'), [flag, 'postgres'], { encoding: 'utf8' }));
  return { uid: id('-u'), gid: id('-g') };
}

export async function freePort(): Promise<number> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}

export class Cluster {
  private readonly owner = owner();
  // Not in a sandbox, which the postgres user could not enter.
  readonly dir = mkdtempSync(join(existsSync('/tmp') ? '/tmp' : tmpdir(), 'hive-pg-'));
  /** With `tls`. It is for the name db.test, and signs itself. */
  readonly certificate = join(this.dir, 'server.crt');
  private readonly data = join(this.dir, 'data');
  private readonly settings: string[];
  private server?: ChildProcess;
  private databases = 0;

  private constructor(
    readonly port: number,
    { tls = false, durable = false },
  ) {
    if (this.owner) chownSync(this.dir, this.owner.uid, this.owner.gid);
    const [passwordFile, key] = [join(this.dir, 'password'), join(this.dir, 'server.key')];
    writeFileSync(passwordFile, PASSWORD, { mode: 0o644 });
    const auth = ['--auth=scram-sha-256', `--username=${USER}`, `--pwfile=${passwordFile}`];
    this.run('initdb', [...auth, '--encoding=UTF8', '--locale=C', '--no-sync', this.data]);
    if (tls) {
      const subject = ['-subj', '/CN=db.test', '-addext', 'subjectAltName=DNS:db.test'];
      const files = ['-keyout', key, '-out', this.certificate];
      this.run('openssl', [
        'req',
        '-x509',
        '-newkey',
        'rsa:2048',
        '-nodes',
        '-days',
        '2',
        ...subject,
        ...files,
      ]);
    }
    this.settings = [
      ...['listen_addresses=127.0.0.1', `port=${port}`, 'unix_socket_directories='],
      ...(durable ? [] : ['fsync=off']),
      ...(tls ? ['ssl=on', `ssl_cert_file=${this.certificate}`, `ssl_key_file=${key}`] : []),
    ];
  }

  /** Unless it is `durable`, it outlives its own crash but not the machine's. */
  static async create(options: { tls?: boolean; durable?: boolean } = {}): Promise<Cluster> {
    const cluster = new Cluster(await freePort(), options);
    await cluster.start();
    return cluster;
  }

  async start(): Promise<void> {
    const args = ['-D', this.data, ...this.settings.flatMap((setting) => ['-c', setting])];
    this.server = spawn(program('postgres'), args, { ...this.asOwner('postgres'), stdio: 'ignore' });
    for (const deadline = Date.now() + START_MS; ; await sleep(50)) {
      // Its own word first: had it lost the port, whatever answers there would not be ours.
      const pidFile = join(this.data, 'postmaster.pid');
      const state = existsSync(pidFile) ? readFileSync(pidFile, 'utf8') : '';
      if (state.startsWith(`${this.server.pid}\n`) && state.includes('ready')) return;
      if (this.server.exitCode !== null || Date.now() > deadline)
        throw new Error('PostgreSQL did not start.');
    }
  }

  /** As in a crash: every connection is cut, and the next start recovers from the log. */
  async stop(): Promise<void> {
    const { server } = this;
    this.server = undefined;
    if (server?.kill('SIGQUIT')) await once(server, 'exit');
  }

  async remove(): Promise<void> {
    await this.stop();
    rmSync(this.dir, { recursive: true, force: true });
  }

  url(database: string, { host = '127.0.0.1', password = PASSWORD } = {}): string {
    return `postgres://${USER}${password && `:${password}`}@${host}:${this.port}/${database}`;
  }

  async connect(database: string): Promise<Client> {
    const client = new Client({ connectionString: this.url(database), ssl: false });
    client.on('error', () => {});
    await client.connect();
    return client;
  }

  async query(database: string, sql: string, ...params: unknown[]) {
    const client = await this.connect(database);
    try {
      return (await client.query(sql, params)).rows;
    } finally {
      await client.end();
    }
  }

  async newDatabase(options = ''): Promise<string> {
    const name = `memory${++this.databases}`;
    await this.query('postgres', `CREATE DATABASE ${name} ${options}`);
    return name;
  }

  dump(database: string): string {
    return this.run('pg_dump', ['--clean', '--if-exists', this.url(database)]);
  }

  restore(database: string, dump: string): void {
    this.run('psql', ['--no-psqlrc', '--set=ON_ERROR_STOP=1', this.url(database)], dump);
  }

  private asOwner(name: string) {
    return {
      ...this.owner,
      cwd: this.dir,
      env: { HOME: this.dir, LC_ALL: 'C', PATH: dirname(program(name)) },
    };
  }

  private run(name: string, args: string[], input = ''): string {
    return execFileSync(program(name), args, {
      ...this.asOwner(name),
      input,
      encoding: 'utf8',
      stdio: 'pipe',
      maxBuffer: 2 ** 28,
    });
  }
}
