import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { TLSSocket } from 'node:tls';
import { expect, onTestFinished, test } from 'vitest';
import { box } from '#testing/isolate';
import { folderAt } from '#testing/memory';
import { which } from '#testing/sandbox';
import { turnOn } from '../../src/setup';
import { PASSWORD } from './cluster';
import { Machine, useServer } from './kit';

const OPENSSL = which('openssl');
const server = useServer({ tls: true });
const keyFile = () => join(server.cluster.dir, 'server.key');
const connect = (url) => turnOn(folderAt(new Machine().dataDir), url);

function message(type: string, body: Buffer): Buffer {
  const head = Buffer.from(`${type}size`);
  head.writeInt32BE(body.length + 4, 1);
  return Buffer.concat([head, body]);
}
const request = (code: number, rest = '') =>
  message('R', Buffer.from(`\0\0\0${String.fromCharCode(code)}${rest}`));
const WELCOME = Buffer.concat([request(0), message('Z', Buffer.from('I'))]);
const BOUND = request(10, 'SCRAM-SHA-256-PLUS\0SCRAM-SHA-256\0\0');

/** A server that does not know the password. It answers each message with the next of `answers`. */
async function impostor(answers: Buffer[]) {
  const heard = [];
  let closed: Promise<unknown>;
  const listener = createServer(async (plain) => {
    await once(plain, 'data');
    plain.write('S');
    const identity = { cert: readFileSync(server.cluster.certificate), key: readFileSync(keyFile()) };
    const socket = new TLSSocket(plain, { isServer: true, ...identity }).on('error', () => {});
    closed = new Promise((done) => socket.on('close', done));
    socket.on('data', (data) => socket.write(answers[heard.push(data) - 1] ?? ''));
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void listener.close());
  await once(listener, 'listening');
  return {
    url: `postgres://hive:${PASSWORD}@127.0.0.1:${listener.address().port}/m?sslmode=require`,
    heard: () => closed.then(() => Buffer.concat(heard).toString()),
  };
}

const TRICKS = {
  'asks for the password in clear': [request(3)],
  'asks for its MD5 hash': [request(5, 'salt')],
  'asks for nothing': [WELCOME],
  'skips its own proof': [BOUND, WELCOME],
  'starts SCRAM, then asks for the password in clear': [BOUND, request(3)],
};

for (const [name, variable, value] of [
  ['channel_binding', 'PGCHANNELBINDING', 'require'],
  ['require_auth', 'PGREQUIREAUTH', 'scram-sha-256'],
  ['require_auth', 'PGREQUIREAUTH', '!password,!md5,!none'],
]) {
  test.each(Object.keys(TRICKS))(`with ${name}=${value}, a server that %s gets nothing`, async (trick) => {
    const [first, second] = [await impostor(TRICKS[trick]), await impostor(TRICKS[trick])];
    await expect(connect(`${first.url}&${name}=${value}`)).rejects.toThrow(name);
    process.env[variable] = value;
    await expect(connect(second.url)).rejects.toThrow(name);
    expect((await first.heard()) + (await second.heard())).not.toMatch(RegExp(`${PASSWORD}|md5|SELECT`));
  });
}

test('channel binding works with a real server over TLS, and is still demanded by later syncs', async () => {
  const laptop = new Machine();
  const demands = 'channel_binding=require&require_auth=scram-sha-256';
  await turnOn(folderAt(laptop.dataDir), `${server.url()}?sslmode=require&${demands}`);
  laptop.note('Bound.');
  expect((await laptop.sync()).pushed.frames).toBe(1);

  const saved = join(laptop.dataDir, 'sync', 'server.json');
  laptop.write(saved, laptop.read(saved).replace(/"tls": ?"require"/, '"tls":"disable"'));
  await expect(laptop.sync()).rejects.toThrow('channel_binding');
  await connect(`${server.url()}?sslmode=require&channel_binding=disable`);
});

test('a certificate that has been revoked is refused', async () => {
  const { certificate } = server.cluster;
  const settings = `[ca]\ndefault_ca=own\n[own]\ndatabase=${box.write('index', '')}\ndefault_md=sha256\ndefault_crl_days=1\n`;
  const authority = [
    'ca',
    '-config',
    box.write('ca.cnf', settings),
    '-cert',
    certificate,
    '-keyfile',
    keyFile(),
  ];
  const openssl = (...args) => execFileSync(OPENSSL, [...authority, ...args], { stdio: 'pipe' });
  const url = `${server.url()}?sslmode=verify-ca&sslrootcert=${certificate}`;
  const list = box.write('.postgresql/root.crl', openssl('-gencrl'));
  await connect(url);
  openssl('-revoke', certificate);
  box.write(list, openssl('-gencrl'));
  await expect(connect(url)).rejects.toThrow('revoked');
});
