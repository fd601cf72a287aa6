import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { fence } from '../src/fence';
import { MAX_CONTENT_CHARS, redact } from '../src/redaction';

const HEX = '0123456789abcdef'.repeat(2);

/** For each form, the text before a secret, the secret, and the text after. Tokens are joined so that scanners pass them by. */
const SAMPLES: Record<string, [string, string, string?][]> = {
  privateKey: [
    ['', '-----BEGIN RSA PRIVATE KEY-----\nabc\ndef\n-----END RSA PRIVATE KEY-----'],
    ['', '-----BEGIN OPENSSH PRIVATE KEY-----\naaaaaaaaaaaaaaaaaaaaaaaa\nbbbbbbbbbbbbbbbbbbbbbbbb'],
    ['"key": "', '-----BEGIN PRIVATE KEY-----\\nabc\\n-----END PRIVATE KEY-----', '\\n"'],
  ],
  urlPassword: [
    ['postgres://app:', 'hunter', '@db.internal:5432/shop'],
    ['redis://:', 'p@ss:w0rd', '@cache/0'],
    ['amqp://app:', 'p@ss/w0rd', '@broker'],
  ],
  urlToken: [['https://', HEX, '@example.com/a.git']],
  vendorToken: [
    ...[
      'sk-ant-api03-',
      'sk_live_',
      'rk_test_',
      'whsec_',
      'ghp_',
      'ghs_',
      'github_pat_',
      'glpat-',
      'xoxb-',
      'AIza',
      'ya29.',
      'npm_',
      'hf_',
      'gsk_',
      'pypi-',
      'shpat_',
      '123456789:AA',
    ].map((prefix): [string, string] => ['', prefix + 'a1'.repeat(20)]),
    ['', `AKIA${'ABCD'.repeat(4)}`],
    ['', `eyJ${'a'.repeat(12)}.${'b'.repeat(12)}.ccc`],
  ],
  webhook: [['https://hooks.slack.com/services/', 'T000/B000/aaaaaaaaaaaa']],
  authorization: [
    ['-H "Authorization: Bearer ', 'abc123def456', '"'],
    ['Authorization: Basic ', 'dXNlcjpwYXNz'],
    ['Authorization: ApiKey ', 'dXNlcjpwYXNz'],
  ],
  cookie: [["-H 'Cookie: ", 'sid=abcdefgh; theme=dark', "'"]],
  commandLine: [
    ['deploy --password ', 'hunter'],
    ['docker login -u me -p ', 'hunter'],
    ['redis-cli -a ', 'hunter', ' ping'],
    ['curl -uadmin:', 'hunter'],
    ['mysql -u root -p', 'hunter', ' shop'],
    ['curl -s -u admin:', 'hunter', ' localhost'],
  ],
  environmentVariable: [
    ['export STRIPE_KEY=', 'abc'],
    ['DB_PASS=', '"two words"'],
    ['SECRET_KEY_BASE=', 'abc'],
  ],
  assignment: [
    ['export SERVICE_API_KEY=', 'plain'],
    ['PGPASSWORD=', 'hunter', ' psql'],
    ['{"apiKey": ', '"abc"', ', "n": 1}'],
    ['password: ', 'hunter'],
    ['**Password:** ', 'Hunter2024x'],
    ['**API key**: ', HEX],
    ['password: str = ', '"hunter"'],
    ['os.environ["API_KEY"] = ', '"abc"'],
    ['db_pass            = ', '"hunter"'],
    ['Uid=sa;Pwd=', 'hunter', ';Initial Catalog=shop'],
    ['password: ', '"Config.2024!"'],
    ['password=', '$ecretPass1'],
    ['connect(password=', 'hunter2', ')'],
    ['/cb?token=', 'abc', '&next=/home'],
    ['aws_secret_access_key = ', 'wJalrXUtnFEMI/K7MDENG'],
    ['https://example.com/?token=', 'abcdef'],
    ['token: password=', 'hunter'],
    ['password = ', "'it is $afe'"],
  ],
  sentence: [
    ['my password is ', 'hunter'],
    ['My password is: ', '"correct horse battery"'],
    ['my password is ', 'sunshined1'],
    ['the password for the staging db is ', 'Tr0ub4dor&3'],
    ['密码是', 'hunter', '，我们决定不改'],
  ],
  nearby: [
    ['the api key is ', 'abc123xyz'],
    ['| password | ', 'Hunter2024x', ' |'],
    ["define('DB_PASSWORD', ", "'Hunter2024x'", ');'],
    ['const OPENAI_KEY = ', `"${HEX}"`, ';'],
    ['secret_key_base: ', HEX],
    ['/maps?key=', HEX, '&q=1'],
    ['{"auth":', '"dXNlcjpwYXNzd29yZDEy"', '}'],
    ['<password>', 'Hunter2024x', '</password>'],
    ['name: DB_PASSWORD\n  value: ', 'Hunter2024x'],
    ['ENV API_KEY ', HEX],
    ['CREATE USER app WITH PASSWORD ', "'hunter'", ';'],
    ['IDENTIFIED BY ', "'hunter'"],
    ['aws configure set aws_secret_access_key ', 'wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY'],
    ['set the password to ', 'Hunter2024!'],
    ['machine example.com login me password ', 'Hunter2024'],
  ],
  randomString: [['', 'q7Zr2LmX9vB4nK1sD8fT3hW6yP0cJ5gA']],
};

describe.each(Object.entries(SAMPLES))('%s', (_, samples) => {
  it.each(samples)('%s%s', (before, secret, after = '') => {
    expect(redact(`Use ${before}${secret}${after} and carry on.`)).toBe(
      `Use ${before}[redacted]${after} and carry on.`,
    );
  });
});

it.each([
  'commit 4be19c2a7f03d1e5b6c8a9f0123456789abcdef0 and 614696da-df68-430c-b102-ba3afa4cb9bb',
  'the password is hashed with argon2, and the token is refreshed hourly',
  'function login(password: string, token: Token) {}',
  'const token = await getToken(); const password = req.body.password;',
  'API_KEY=$API_KEY and SECRET=process.env.SECRET',
  '密码是用bcrypt加密的，我们决定不再使用MD5。パスワードはbcryptでハッシュ化します。',
  'the password is case-sensitive, and if the password is correct, the token is base64 encoded',
  'the access token is 15-minute only. Forgot password: the email never arrives',
  "add a --password flag, use --token to pass it. Unexpected token: '}'",
  'connect(user=user, password=password) { password: hashedPassword, password: Optional[str] }',
  "password: String! password={pw} token = tokens[i+1]; credentials: 'include'",
  'const accessToken = response.data.access_token;',
  'ACCESS_TOKEN_TTL=3600 PRIMARY_KEY=id USE_AUTH=1 max_token=4096',
  'the idempotency key is 614696da-df68-430c-b102-ba3afa4cb9bb, see auth src/auth/v2/loginController.ts',
  'fixed the token 4be19c2 broke, and the password reset in v2',
  'max_tokens=100, if (token === other) return',
  'http://localhost:3000/users/@me and git@github.com:acme/shop.git',
  'src/components/Checkout2/PaymentMethodSelectorV2Container.tsx',
  'the task-runner-configuration-for-production uses Bearer authentication',
  '我们决定用缓存加速登录流程 👩‍👩‍👧',
])('keeps %s', (text) => expect(redact(text)).toBe(text));

it.each([
  ['a <private>b</private>c', 'a c'],
  ['a <PRIVATE>b <private>c</private> d</private>e', 'a e'],
  ['a <private reason="x">b</private>c', 'a c'],
  ['one\rtwo', 'one\ntwo'],
  ['a <private>never closed\nat all', 'a'],
  [`a ${fence(['- [memory]'])}b`, 'a b'],
  [`${fence(['## Pinned', '- [memory]', '- [cut']).split('[cut')[0]}[cut\nmine`, 'mine'],
  ['a\0b\x1b[31mc\r\nd\ud800', 'abc\nd\ufffd'],
])('cleans %j', (text, cleaned) => expect(redact(text)).toBe(cleaned));

describe('properties', () => {
  const prose = fc
    .array(fc.constantFrom('deploy', 'the', 'cart', 'café', '缓存', '🎉', 'now,', 'src/a.ts', '\n'))
    .map((words) => words.join(' '));
  const secret = fc.stringMatching(/^[A-Za-z0-9]{6,20}[0-9][A-Za-z0-9!#%&*+_-]{2,12}$/);
  const carrier = fc.constantFrom(
    (value) => `export SERVICE_API_KEY=${value}`,
    (value) => `"client_secret": "${value}"`,
    (value) => `my password is ${value}`,
    (value) => `https://app:${value}@example.com/`,
    (value) => `<private>${value}</private>`,
    (value) => `--token ${value}`,
  );

  it('no secret survives, wherever it stands, and the words around it do', () => {
    fc.assert(
      fc.property(prose, carrier, secret, prose, (before, carry, value, after) => {
        const redacted = redact(`first ${before} ${carry(value)} ${after} last`);
        expect(redacted).not.toContain(value.slice(0, 6));
        expect(redacted.startsWith(`first ${before}`) && redacted.endsWith(`${after} last`)).toBe(true);
      }),
      { numRuns: 500 },
    );
  });

  it('no part of a secret survives at the cut', () => {
    fc.assert(
      fc.property(fc.integer({ min: 12_300, max: 12_400 }), carrier, secret, (words, carry, value) => {
        const redacted = redact(`${'a '.repeat(words)}${carry(value)}${' b'.repeat(20_000)}`);
        expect(redacted).not.toContain(value.slice(0, 6));
        expect(redacted.length).toBeLessThanOrEqual(MAX_CONTENT_CHARS);
      }),
      { numRuns: 50 },
    );
  });

  it('gives well-formed text that a second pass leaves alone', () => {
    const piece = fc.oneof(
      fc.string({ unit: 'binary' }),
      prose,
      fc.constantFrom(
        ...Object.values(SAMPLES)
          .flat()
          .map((parts) => parts.join('')),
      ),
    );
    fc.assert(
      fc.property(fc.array(piece), (pieces) => {
        const redacted = redact(pieces.join(' '));
        expect(redacted.isWellFormed()).toBe(true);
        expect(redact(redacted)).toBe(redacted);
      }),
      { numRuns: 500 },
    );
  });
});

it.each([
  '-----BEGIN PRIVATE KEY-----',
  'a://b:',
  'password ',
  'token=',
  'sk-',
  'eyJ-',
  'curl ',
  'a1-',
  '<private',
  '.',
  ' ',
  '[hive-mind memory begins]',
])('bounds a megabyte of %j', (unit) =>
  expect(redact(`x${unit.repeat(1_000_000 / unit.length)}x`).length).toBeLessThanOrEqual(MAX_CONTENT_CHARS),
);
