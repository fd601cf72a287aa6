import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { ConnectionOptions } from 'node:tls';
import { UserError } from '@hive-mind/core';
import { clip, errorCode, oneLine, readIfExists, redact } from '@hive-mind/shim-core/internal';
import type { Client } from 'pg';
import { type Address, describeAddress } from './address.js';
import { authenticate } from './authentication.js';

/** Set by the build, which puts the driver in a bundle beside the command. */
declare const BUNDLED: true | undefined;

type Driver = typeof import('./driver.js');

const loadDriver = async (): Promise<Driver> =>
  typeof BUNDLED === 'undefined' ? import('./driver.js') : createRequire(__filename)('./postgres.cjs');

/** No statement moves more than a batch, so one that takes this long has lost its server. */
const STATEMENT_MS = 60_000;
const NO_TLS = 'The server does not support SSL connections';

/** The server could not be reached, or refused. `code` is its SQLSTATE, or the system's. */
export class ServerError extends UserError {
  readonly code?: string;

  constructor(address: Address, cause: unknown) {
    const code = errorCode(cause);
    // A name with several addresses fails with no message.
    const said = (cause instanceof Error && cause.message) || code || String(cause);
    const message = clip(oneLine(redact(said)), 300).replace(/\.$/, '');
    super([`${describeAddress(address)}: ${message}.`, adviceFor(code ?? '', said)].join(' ').trim());
    this.code = code;
  }
}

function adviceFor(code: string, message: string): string {
  if (message === NO_TLS)
    return 'Turn TLS on there. If the network is private already, `sync init` takes a URL with ?sslmode=disable.';
  if (code === 'ERR_TLS_CERT_ALTNAME_INVALID') return 'Give `sync init` the name that is in its certificate.';
  if (/REVOKED|CRL/.test(code)) return '';
  if (/CERT|UNABLE_TO_VERIFY/.test(code))
    return 'If it has an authority of its own, give `sync init` a URL with ?sslrootcert=<that certificate>.';
  if (code === '28P01') return 'Check the password in the URL, in PGPASSWORD or in ~/.pgpass.';
  if (code === '3D000') return 'Create that database first.';
  if (code === '42501') return 'The user needs the right to create a schema there, or to use hive_mind.';
  return '';
}

/** Node reads only the first list of a text, and a file can hold one for each authority. */
const revocationLists = (path: string) =>
  readFileSync(path, 'utf8').split(/(?<=-----END X509 CRL-----)\s*(?=-)/);

async function tlsOptions({
  tls,
  rootCert,
  extraCerts,
  revocations,
  cert,
  key,
}: Address): Promise<ConnectionOptions | false> {
  if (tls === 'disable') return false;
  const identity = cert && key ? { cert: readFileSync(cert), key: readFileSync(key) } : {};
  if (tls === 'prefer' || tls === 'require') return { ...identity, rejectUnauthorized: false };
  const extra = extraCerts && readIfExists(extraCerts);
  const withExtra = extra ? [...(await import('node:tls')).rootCertificates, extra] : undefined;
  return {
    ...identity,
    // Said outright, so that NODE_TLS_REJECT_UNAUTHORIZED has no say.
    rejectUnauthorized: true,
    ca: rootCert ? readFileSync(rootCert) : withExtra,
    crl: revocations && revocationLists(revocations),
    ...(tls === 'verify-ca' && { checkServerIdentity: () => undefined }),
  };
}

async function passwordFor(address: Address, { readPasswordFile }: Driver): Promise<string> {
  const given = address.password ?? process.env.PGPASSWORD;
  if (given) return given;
  if (address.passwordFile) process.env.PGPASSFILE = address.passwordFile;
  const host = address.host.startsWith('/') ? 'localhost' : address.host;
  const filed = await new Promise<string | undefined>((done) => readPasswordFile({ ...address, host }, done));
  if (filed) return filed;
  throw new Error('It asks for a password. Put that in ~/.pgpass (mode 0600), in PGPASSWORD or in the URL');
}

/** One connection, whose every failure is a `ServerError`. */
export class Connection {
  private readonly hangUp = () => this.close();

  private constructor(
    readonly address: Address,
    private readonly client: Client,
    private readonly signal?: AbortSignal,
  ) {
    // The statement that is running fails too, or the next one does.
    client.on('error', () => {});
    signal?.addEventListener('abort', this.hangUp);
  }

  static async open(address: Address, signal?: AbortSignal): Promise<Connection> {
    const driver = await loadDriver();
    const { host, port, user, database, options } = address;
    const client = new driver.Client({
      ...{ host, port, user, database, options },
      password: () => passwordFor(address, driver),
      ssl: await tlsOptions(address).catch((error) => Promise.reject(new ServerError(address, error))),
      application_name: 'hive-mind',
      enableChannelBinding: address.channelBinding !== 'disable',
      keepAlive: true,
      connectionTimeoutMillis: address.connectSeconds * 1000,
      query_timeout: STATEMENT_MS,
    });
    const connection = new Connection(address, client, signal);
    try {
      signal?.throwIfAborted();
      await authenticate(client, address);
      return connection;
    } catch (error) {
      connection.close();
      if (address.tls === 'prefer' && (error as Error).message === NO_TLS)
        return Connection.open({ ...address, tls: 'disable' }, signal);
      throw connection.failure(error);
    }
  }

  async query<Row extends object>(sql: string, ...params: unknown[]): Promise<Row[]> {
    try {
      return (await this.client.query<Row>(sql, params)).rows;
    } catch (error) {
      throw this.failure(error);
    }
  }

  /** It waits for nothing: the server may be gone. */
  close(): void {
    this.signal?.removeEventListener('abort', this.hangUp);
    const { connection } = this.client;
    if (connection.stream.writable && !connection.stream.writableLength) connection.end();
    connection.stream.destroy();
  }

  private failure(error: unknown): ServerError {
    return new ServerError(this.address, this.signal?.aborted ? new Error('It took too long') : error);
  }
}
