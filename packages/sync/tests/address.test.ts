import { expect, test } from 'vitest';
import { box } from '#testing/isolate';
import { describeAddress, resolveAddress } from '../src/address';

test.each([
  ['postgres://db.example.com/m', 'verify-full'],
  ['postgres://10.0.0.5/m', 'verify-full'],
  ['postgres://127.0.0.1.example.com/m', 'verify-full'],
  ['postgres://localhost.example.com/m', 'verify-full'],
  ['postgres://localhost/m?host=db.example.com', 'verify-full'],
  ['postgres://[2001:db8::1]/m', 'verify-full'],
  ['postgres://LocalHost/m', 'prefer'],
  ['postgres://127.8.0.1/m', 'prefer'],
  ['postgres://[::1]:6000/m', 'prefer'],
  ['postgres://me@/m?host=/tmp/sockets', 'disable'],
  ['postgres://%2Ftmp%2Fsockets/m', 'disable'],
  ['postgresql://db.example.com/m?sslmode=disable', 'disable'],
  ['postgres://db.example.com/m?ssl=true', 'verify-full'],
  ['postgres://db.example.com/m?sslmode=require&channel_binding=require', 'require'],
  ['postgres://db.example.com/m?sslmode=require&sslrootcert=ca.pem', 'verify-ca'],
  ['postgres://db.example.com/m?sslmode=require&sslrootcert=system', 'verify-full'],
])('%s is reached with %s', (url, tls) => {
  expect(resolveAddress(url).tls).toBe(tls);
});

test('the environment can make TLS stricter on loopback, and never weaker elsewhere', () => {
  expect(resolveAddress('postgres://localhost/m', { PGSSLMODE: 'verify-full' }).tls).toBe('verify-full');
  expect(resolveAddress('postgres:///m', { PGHOST: 'db.example.com', PGSSLMODE: 'disable' }).tls).toBe(
    'verify-full',
  );
});

test('the URL outranks the environment, which fills in the rest', () => {
  const env = { ...process.env, PGHOST: 'other', PGPORT: '6000', PGUSER: 'sam', PGPASSWORD: 'unsaved' };
  const rootCert = box.write('.postgresql/root.crt', '');
  const address = resolveAddress(' postgres://db.example.com\r\n', env);
  expect(address).toMatchObject({ password: undefined, rootCert });
  expect(describeAddress(address)).toBe('postgres://sam@db.example.com:6000/sam');
});

test.each([
  ['postgres://me:p%40%2Fs+s@db/m', 'p@/s+s'],
  ['postgres://me:p@ss@db/m', 'p@ss'],
  ['postgres://me@db/m?password=a+b%26c', 'a+b&c'],
])('the password of %s is read, and not shown', (url, password) => {
  expect(resolveAddress(url).password).toBe(password);
  expect(describeAddress(resolveAddress(url))).toBe('postgres://me@db:5432/m');
});

test.each([
  'mysql://me:walrus@db/m',
  'host=db password=walrus',
  'postgres://me:123/walrus@db/m',
  'postgres://me:123?walrus@db/m',
  'postgres://me:walrus#1@db/m',
  'postgres://me:walrus@db:99999/m',
  'postgres://me:walrus@one,two/m',
  'postgres://me:walrus@db/m?sslmode=walrus',
  'postgres://me:walrus@db/m?sslmode=',
  'postgres://me:walrus@db/m?sslmode=verify-ca',
  'postgres://me:walrus@db/m?sslmod=verify-full',
])('%s is refused without being quoted', (url) => {
  const refusal = { name: 'UserError', message: expect.not.stringContaining('walrus') };
  expect(() => resolveAddress(url)).toThrow(expect.objectContaining(refusal));
});

test.each([
  ['gssencmode', 'PGGSSENCMODE', 'require'],
  ['sslcertmode', 'PGSSLCERTMODE', 'require'],
  ['ssl_min_protocol_version', 'PGSSLMINPROTOCOLVERSION', 'TLSv1.3'],
  ['sslcrldir', 'PGSSLCRLDIR', '/lists'],
  ['requirepeer', 'PGREQUIREPEER', 'postgres'],
  ['hostaddr', 'PGHOSTADDR', '127.0.0.1'],
  ['service', 'PGSERVICE', 'strict'],
  ['channel_binding', 'PGCHANNELBINDING', 'required'],
  ['require_auth', 'PGREQUIREAUTH', 'md5,!password'],
])('a %s that cannot be honoured is refused, in the URL and in %s', (name, variable, value) => {
  expect(() => resolveAddress(`postgres://db/m?${name}=${value}`, {})).toThrow(name);
  expect(() => resolveAddress('postgres://db/m', { [variable]: value })).toThrow(
    RegExp(`${variable}|${name}`),
  );
});

test('a safeguard that asks for nothing more is taken, and the URL outranks its variable', () => {
  const env = { PGGSSENCMODE: 'require', PGCHANNELBINDING: 'require', PGREQUIRESSL: '1' };
  expect(
    resolveAddress('postgres://localhost/m?gssencmode=disable&channel_binding=prefer', env),
  ).toMatchObject({
    channelBinding: 'prefer',
    tls: 'require',
  });
  expect(resolveAddress('postgres://localhost/m?sslrootcert=system', {}).tls).toBe('verify-full');
});
