// Where the server is. The environment is read once, at `sync init`: a host may not pass it on to a background sync,
// and a PGHOST that is set later for other work must not send memory somewhere else.
import { existsSync } from 'node:fs';
import { BlockList, isIP } from 'node:net';
import { userInfo } from 'node:os';
import { join, resolve } from 'node:path';
import { UserError } from '@hive-mind/core';
import { type Env, expandHome, homeDir } from '@hive-mind/shim-core/internal';
import { parse } from 'pg-connection-string';
import { type AuthDemands, authDemands, refuseUnsupported, SAFEGUARDS } from './safeguards.js';

/** As libpq means them. */
const TLS_MODES = ['disable', 'prefer', 'require', 'verify-ca', 'verify-full'] as const;
export type TlsMode = (typeof TLS_MODES)[number];

export interface Address extends AuthDemands {
  /** A name, an IP address, or the folder of a socket. */
  host: string;
  port: number;
  user: string;
  database: string;
  /** Only one that was in the URL. */
  password?: string;
  passwordFile?: string;
  options?: string;
  connectSeconds: number;
  tls: TlsMode;
  /** Paths. `rootCert` replaces Node's authorities, and `extraCerts` adds to them. */
  rootCert?: string;
  extraCerts?: string;
  revocations?: string;
  cert?: string;
  key?: string;
}

const CONNECT_SECONDS = 10;
const PARAMETERS = [
  ...['host', 'port', 'user', 'password', 'dbname', 'passfile', 'options', 'connect_timeout'],
  ...['ssl', 'sslmode', 'sslrootcert', 'sslcrl', 'sslcert', 'sslkey'],
  ...SAFEGUARDS,
  // Providers put these in the URLs that they hand out. They change nothing here.
  ...['application_name', 'uselibpqcompat'],
];
/** Other clients' words for `sslmode`, and for `ssl`. */
const TLS_SYNONYMS = new Map<string, TlsMode>([
  ['allow', 'prefer'],
  ['no-verify', 'require'],
  ['true', 'verify-full'],
  ['1', 'verify-full'],
  ['false', 'disable'],
  ['0', 'disable'],
]);

// No message quotes the URL: where it is malformed, any part of it may be the password.
const malformed = (why: string) =>
  new UserError(
    `${why} Write the URL as postgres://user@host:5432/database, with any of @ / ? # % in a password percent-encoded.`,
  );

export function isLoopback(host: string): boolean {
  const loopback = new BlockList();
  loopback.addSubnet('127.0.0.0', 8);
  loopback.addAddress('::1', 'ipv6');
  const family = isIP(host);
  if (family) return loopback.check(host, family === 6 ? 'ipv6' : 'ipv4');
  return host.startsWith('/') || host.toLowerCase() === 'localhost';
}

function splitUrl(url: string): { parts: ReturnType<typeof parse>; query: Map<string, string> } {
  const [, base, search] =
    /^(postgres(?:ql)?:\/\/[^/?#]*(?:\/[^/?#@]*)?)(?:\?([^#]*))?$/i.exec(url.trim()) ?? [];
  if (!base) throw malformed('That is not a PostgreSQL URL.');
  // As in libpq, a plus sign stands for itself.
  const query = new Map(new URLSearchParams(search?.replaceAll('+', '%2B')));
  if ([...query.keys()].some((name) => !PARAMETERS.includes(name)))
    throw malformed(`The URL has a parameter that is not one of ${PARAMETERS.join(', ')}.`);
  try {
    return { parts: parse(base), query };
  } catch {
    throw malformed("The URL's host, port or password cannot be read.");
  }
}

function tlsMode(host: string, inUrl: string | undefined, env: Env): TlsMode {
  // Only the URL can give up verification: PGSSLMODE may have been set for some other database.
  const onLoopback = env.PGSSLMODE || (env.PGREQUIRESSL?.startsWith('1') ? 'require' : 'prefer');
  const written = inUrl ?? (isLoopback(host) ? onLoopback : 'verify-full');
  const mode = TLS_MODES.find((known) => known === written) ?? TLS_SYNONYMS.get(written);
  if (!mode) throw new UserError(`sslmode must be one of ${TLS_MODES.join(', ')}.`);
  return host.startsWith('/') ? 'disable' : mode;
}

export function resolveAddress(url: string, env: Env = process.env): Address {
  const { parts, query } = splitUrl(url);
  refuseUnsupported(query, env);
  const pathOf = (written?: string) => (written ? resolve(expandHome(written, env)) : undefined);
  const libpqFile = (name: string) => [join(homeDir(env), '.postgresql', name)].find(existsSync);

  const host = query.get('host') || parts.host || env.PGHOST || 'localhost';
  if (host.includes(',')) throw malformed('Only one host can be given.');
  const port = Number(query.get('port') || parts.port || env.PGPORT || 5432);
  if (!Number.isInteger(port) || port < 1 || port > 65_535)
    throw malformed('The port must be from 1 to 65535.');
  const user = query.get('user') || parts.user || env.PGUSER || userInfo().username;
  const namedCert = query.get('sslrootcert') || env.PGSSLROOTCERT || libpqFile('root.crt');
  const rootCert = namedCert === 'system' ? undefined : pathOf(namedCert);
  const asked = tlsMode(host, query.get('sslmode') ?? query.get('ssl'), env);
  if (asked === 'verify-ca' && !rootCert)
    throw new UserError(
      'sslmode=verify-ca needs sslrootcert: any public authority would vouch for a stranger.',
    );
  // Whoever names an authority wants it checked.
  const isChecked = asked === 'require' ? namedCert : asked === 'prefer' && namedCert === 'system';

  return {
    host,
    port,
    user,
    database: query.get('dbname') || parts.database || env.PGDATABASE || user,
    password: query.get('password') || parts.password || undefined,
    passwordFile: pathOf(query.get('passfile') || env.PGPASSFILE),
    options: query.get('options') || env.PGOPTIONS || undefined,
    connectSeconds:
      Math.max(0, Number(query.get('connect_timeout') || env.PGCONNECT_TIMEOUT)) || CONNECT_SECONDS,
    ...authDemands(query, env),
    tls: isChecked ? (rootCert ? 'verify-ca' : 'verify-full') : asked,
    rootCert,
    extraCerts: pathOf(env.NODE_EXTRA_CA_CERTS),
    revocations: pathOf(query.get('sslcrl') || env.PGSSLCRL || libpqFile('root.crl')),
    cert: pathOf(query.get('sslcert') || env.PGSSLCERT || libpqFile('postgresql.crt')),
    key: pathOf(query.get('sslkey') || env.PGSSLKEY || libpqFile('postgresql.key')),
  };
}

/** All of an address that is ever shown. */
export function describeAddress({ user, host, port, database }: Address): string {
  const place = isIP(host) === 6 ? `[${host}]` : encodeURIComponent(host);
  return `postgres://${encodeURIComponent(user)}@${place}:${port}/${encodeURIComponent(database)}`;
}
