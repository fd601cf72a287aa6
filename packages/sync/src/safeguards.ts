// libpq's settings that protect a connection. Each is honoured or refused, since one that is ignored protects nothing.
import { UserError } from '@hive-mind/core';
import type { Env } from '@hive-mind/shim-core/internal';

const BINDINGS = ['disable', 'prefer', 'require'] as const;
const METHODS = ['password', 'md5', 'scram-sha-256', 'none', 'gss', 'sspi', 'oauth'] as const;
export type AuthMethod = (typeof METHODS)[number];

/** What the server must do before it is given a password, or believed. */
export interface AuthDemands {
  channelBinding?: (typeof BINDINGS)[number];
  /** Without it, any will do. */
  authMethods?: AuthMethod[];
}

/** What the driver cannot do, by parameter: its variable, and the values that ask for nothing more than it does. */
const UNSUPPORTED: Record<string, [variable: string, ...harmless: string[]]> = {
  gssencmode: ['PGGSSENCMODE', 'disable', 'prefer'],
  sslcertmode: ['PGSSLCERTMODE', 'allow'],
  sslsni: ['PGSSLSNI', '1'],
  ssl_min_protocol_version: ['PGSSLMINPROTOCOLVERSION', 'TLSv1', 'TLSv1.1', 'TLSv1.2'],
  ssl_max_protocol_version: ['PGSSLMAXPROTOCOLVERSION', 'TLSv1.3'],
  sslcrldir: ['PGSSLCRLDIR'],
  requirepeer: ['PGREQUIREPEER'],
  hostaddr: ['PGHOSTADDR'],
  // A service file can hold any of the others.
  service: ['PGSERVICE'],
};

export const SAFEGUARDS = ['channel_binding', 'require_auth', ...Object.keys(UNSUPPORTED)];

export function refuseUnsupported(query: Map<string, string>, env: Env): void {
  for (const [name, [variable, ...harmless]] of Object.entries(UNSUPPORTED)) {
    const value = query.get(name) ?? env[variable];
    if (!value || harmless.includes(value)) continue;
    const [setting, mend] = query.has(name) ? [name, 'Take it out of the URL'] : [variable, 'Unset it'];
    throw new UserError(`Sync cannot do what ${setting} asks for. ${mend} to connect without that.`);
  }
}

function authMethods(written: string): AuthMethod[] {
  const names = written.split(',');
  const isNegated = written.startsWith('!');
  const asWritten = (method: AuthMethod) => (isNegated ? `!${method}` : method);
  if (!names.every((name) => METHODS.map(asWritten).includes(name)))
    throw new UserError(`require_auth must list some of ${METHODS.join(', ')}, with a ! before all or none.`);
  return METHODS.filter((method) => names.includes(asWritten(method)) !== isNegated);
}

export function authDemands(query: Map<string, string>, env: Env): AuthDemands {
  const binding = query.get('channel_binding') ?? (env.PGCHANNELBINDING || 'prefer');
  const channelBinding = BINDINGS.find((known) => known === binding);
  if (!channelBinding) throw new UserError(`channel_binding must be one of ${BINDINGS.join(', ')}.`);
  const methods = query.get('require_auth') ?? env.PGREQUIREAUTH;
  return { channelBinding, authMethods: methods ? authMethods(methods) : undefined };
}
