import { createPrivateKey, X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { UserError } from '@hive-mind/core';
import { DAY_MS, readIfExists, writePrivateFile } from '@hive-mind/shim-core/internal';
import { generate } from 'selfsigned';
import { LOOPBACK, lanAddresses } from '../addresses.js';
import { type ConsoleRequest, certificatePath } from '../state.js';

/** Apple's browsers refuse one that lasts much longer. */
const LIFETIME_DAYS = 800;
const RENEWED_DAYS_BEFORE = 30;
const [DNS_NAME, IP_ADDRESS] = [2, 7] as const;

export interface Credentials {
  cert: string;
  key: string;
  certificate: X509Certificate;
}

function credentialsOf(cert: string, key: string): Credentials | undefined {
  try {
    const certificate = new X509Certificate(cert);
    return certificate.checkPrivateKey(createPrivateKey(key)) ? { cert, key, certificate } : undefined;
  } catch {
    return undefined;
  }
}

/** It is kept, so that a phone which has accepted it once is not asked again. */
async function ownCredentials(dataDir: string): Promise<Credentials | undefined> {
  const kept = readIfExists(certificatePath(dataDir)) ?? '';
  const known = credentialsOf(kept, kept);
  if (known && Date.parse(known.certificate.validTo) > Date.now() + RENEWED_DAYS_BEFORE * DAY_MS)
    return known;
  const altNames = [
    { type: DNS_NAME, value: 'localhost' },
    ...[LOOPBACK, ...lanAddresses()].map((ip) => ({ type: IP_ADDRESS, ip })),
  ];
  const made = await generate([{ name: 'commonName', value: 'hive-mind console' }], {
    keyType: 'ec',
    algorithm: 'sha256',
    notAfterDate: new Date(Date.now() + LIFETIME_DAYS * DAY_MS),
    extensions: [
      { name: 'extKeyUsage', serverAuth: true },
      { name: 'subjectAltName', altNames },
    ],
  });
  writePrivateFile(certificatePath(dataDir), `${made.cert}\n${made.private}\n`);
  return credentialsOf(made.cert, made.private);
}

/** There are none for a console that only this machine can reach, unless the user gives some. */
export async function credentialsFor({
  dataDir,
  lan,
  cert,
  key,
}: ConsoleRequest): Promise<Credentials | undefined> {
  if (!lan && !cert) return undefined;
  const found =
    cert && key
      ? credentialsOf(readFileSync(cert, 'utf8'), readFileSync(key, 'utf8'))
      : await ownCredentials(dataDir);
  if (found) return found;
  throw new UserError(
    '--cert and --key must be a certificate and its own key, in PEM form and with no password.',
  );
}

/** The host names that it spells out. */
export const namesIn = ({ subjectAltName = '' }: X509Certificate): string[] =>
  [...subjectAltName.matchAll(/DNS:([\w.-]+)(?:,|$)/g)]
    .map(([, name = '']) => name)
    .filter((name) => name !== 'localhost');
