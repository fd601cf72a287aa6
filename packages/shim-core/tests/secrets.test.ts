import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { MAX_CONTENT_CHARS, redact } from '../src/redaction';
import { SECRET_PATTERNS } from '../src/secret-patterns';

interface Samples {
  secrets: { text: string; secret: string }[];
  innocent: string[];
}

const load = (name: string): Samples =>
  JSON.parse(readFileSync(new URL(`fixtures/secrets-${name}.json`, import.meta.url), 'utf8'));

const SETS = [
  { name: 'hard', caught: 0.95, unchanged: 0.95 },
  { name: 'varied', caught: 0.95, unchanged: 0.95 },
  { name: 'held-out', caught: 0.85, unchanged: 0.9 },
].map((set) => ({ ...set, ...load(set.name) }));

/** A passphrase has leaked if any of its longer words is left. */
function leaks({ text, secret }: Samples['secrets'][number]): boolean {
  const redacted = redact(text);
  const context = text.replace(secret, '');
  const words = secret.split(' ').filter((word) => word.length > 3 && !context.includes(word));
  return [secret, ...words].some((part) => redacted.includes(part));
}

describe.each(SETS)('the $name set', ({ caught, unchanged, secrets, innocent }) => {
  it(`loses at least ${caught * 100}% of its secrets`, () => {
    expect(1 - secrets.filter(leaks).length / secrets.length).toBeGreaterThanOrEqual(caught);
  });

  it(`keeps at least ${unchanged * 100}% of its innocent texts`, () => {
    const kept = innocent.filter((text) => redact(text) === text.trim());
    expect(kept.length / innocent.length).toBeGreaterThanOrEqual(unchanged);
  });
});

it.each([
  ['POSTGRES_PASSWORD: supersecretpassword', 'POSTGRES_PASSWORD: [redacted]'],
  ['DB_PASSWORD=blue.sky', 'DB_PASSWORD=[redacted]'],
  ['JWT_SECRET=correct horse battery staple\nPORT=80', 'JWT_SECRET=[redacted]\nPORT=80'],
  ['DB_PASSWORD=Kq1[cX<bN(P+z', 'DB_PASSWORD=[redacted]'],
  ['{"password": ")Ih]AcL+G{b9N"}', '{"password": [redacted]}'],
  ['**Password:** hunter', '**Password:** [redacted]'],
  ['PGPASSWORD=hunter psql shop', 'PGPASSWORD=[redacted] psql shop'],
  ['the passphrase is purple monkey dishwasher, try it', 'the passphrase is [redacted], try it'],
  ['- name: DB_PASSWORD\n  value: plum\n- name: A', '- name: DB_PASSWORD\n  value: [redacted]\n- name: A'],
  ['Server=db;Password=two words;Pooling=true', 'Server=db;Password=[redacted];Pooling=true'],
  ['Mein Passwort ist Sommer2026! Danke', 'Mein Passwort ist [redacted] Danke'],
  ['echo hunter | sudo -S apt update', 'echo [redacted] | sudo -S apt update'],
  ['curl -u "me:two words" localhost', 'curl -u "me:[redacted]" localhost'],
])('takes no more than the secret from %j', (text, redacted) => expect(redact(text)).toBe(redacted));

it('leaves its own output alone, however the samples are cut and joined', () => {
  const texts = SETS.flatMap(({ secrets, innocent }) => [...secrets.map(({ text }) => text), ...innocent]);
  const piece = fc
    .tuple(fc.constantFrom(...texts), fc.nat(12), fc.nat(120), fc.constantFrom('', ' ', '\n', '\u00a0'))
    .map(([text, from, length, gap]) => text.slice(from, from + length) + gap);
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 5 }), (pieces) => {
      const redacted = redact(pieces.join(''));
      expect(redact(redacted)).toBe(redacted);
    }),
    { numRuns: 2000 },
  );
});

it('compiles no pattern for an ordinary prompt', () => {
  const prompt = 'please refactor the cart component so that it loads faster, and commit it';
  const hints = Object.values(SECRET_PATTERNS).flatMap((pattern) => pattern.hints);
  expect(hints.filter((hint) => prompt.includes(hint))).toEqual([]);
});

it.each([
  'key:',
  'pw=a(',
  'password is a ',
  '密码',
  'echo a|',
  'sudo -S <<<',
  'mysql -',
  'log in as a ',
  '- value: ',
])('bounds a megabyte of %j', (unit) =>
  expect(redact(unit.repeat(1_000_000 / unit.length)).length).toBeLessThanOrEqual(MAX_CONTENT_CHARS),
);
