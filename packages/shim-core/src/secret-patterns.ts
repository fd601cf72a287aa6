import { COMMAND_PATTERNS, nextValue } from './secret-commands.js';
import { FOREIGN_PASSWORDS, FOREIGN_TOKENS, NAME_STEMS } from './secret-names.js';
import { valueOfName } from './secret-search.js';
import { MAX_SECRET_CHARS, type SecretPattern } from './secret-types.js';
import { isSecret, looksRandom } from './secret-values.js';

export { MAX_SECRET_CHARS, type SecretPattern };

const { raw } = String;

/** Documentation writes `user:password@host`. */
const isLoginPassword = (value: string) =>
  isSecret(`"${value}"`, 'word') && !/^(?:pass(?:word)?$|<\w+>)/i.test(value);

const FOREIGN_NAMES = [...FOREIGN_PASSWORDS, ...FOREIGN_TOKENS];
const STRING = raw`["'][^"'\n]{1,128}["']`;

/** Secrets with a shape or a syntax of their own. They go first, since they know best where a secret ends. */
const SHAPED = {
  privateKey: {
    hints: ['private key'],
    // Without its END line, a key runs for as long as the text looks like one.
    source: raw`-----BEGIN [A-Z0-9 ]{0,24}PRIVATE KEY[A-Z ]{0,8}-----(?:(?:(?!-----)[\s\S]){0,16384}-----END [A-Z0-9 ]{0,48}-----|(?:(?:\s|\\n){1,16}(?:[A-Za-z0-9+/=]{16,4096}|(?:Proc-Type|DEK-Info): \S+)){0,512})`,
  },
  urlPassword: {
    hints: ['://'],
    source: raw`://[^\s:/?#[]{0,128}:(?!\d{1,5}[/?#])(?<secret>[^\s,"']{1,256}|\S{1,256})(?=@[\w[])`,
    confirm: isLoginPassword,
  },
  urlToken: { hints: ['://'], source: raw`://(?<secret>[\w-]{20,256})(?=(?::\S{0,32})?@)` },
  vendorToken: {
    hints:
      'sk- k_live_ k_test_ whsec_ ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- xox xapp- akia asia aiza ya29. npm_ hf_ gsk_ pypi- sg. dop_v1_ shpat_ hvs. gocspx- age-secret-key- :aa eyj'.split(
        ' ',
      ),
    source: raw`\b(?:sk-(?=[\w-]{0,64}[\dA-Z])[\w-]{20,}|[sr]k_(?:live|test)_\w{10,}|whsec_\w{16,}|gh[pousr]_\w{20,}|github_pat_\w{20,}|glpat-[\w-]{16,}|x(?:ox[a-z]|app)-[\w-]{10,}|(?:AKIA|ASIA)[A-Z0-9]{16}\b|AIza[\w-]{30,}|ya29\.[\w-]{20,}|(?:npm|hf|gsk)_[A-Za-z0-9]{30,}|pypi-[\w-]{40,}|SG\.[\w-]{16,64}\.[\w-]{16,}|(?:dop_v1|shpat)_[a-f0-9]{32,}|(?:hvs\.|GOCSPX-|AGE-SECRET-KEY-)[\w-]{20,}|\d{8,10}:AA[\w-]{30,}|(?<!-)eyJ[\w-]{8,4096}\.[\w-]{8,}\.[\w-]*)`,
  },
  passwordHash: {
    hints: ['$2a$', '$2b$', '$2y$', '$apr1$', '$6$', '$argon2'],
    source: raw`\$(?:2[aby]|apr1|6|argon2\w{1,2})\$[\w$./+=,]{24,256}`,
  },
  webhook: {
    hints: ['hooks.slack.com', '/api/webhooks/'],
    source: raw`(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/(?<secret>[\w/-]{16,})`,
  },
  authorization: {
    hints: ['bearer ', 'authorization'],
    source: raw`(?:\bBearer|authorization["']?: ?["']?(?:Basic|Token|Api-?Key)) +(?<secret>[\w.~+/=-]{8,})`,
    ignoreCase: true,
    confirm: (value, lead) =>
      isSecret(value, /^auth/i.test(lead) || value.length >= 20 ? 'word' : 'mixed') &&
      !/^[A-Z_]+$/.test(value),
  },
  cookie: {
    hints: ['cookie:'],
    source: raw`\bCookie: ?(?<secret>[\w.-]{1,64}=[^\n"']{8,${MAX_SECRET_CHARS}})`,
    ignoreCase: true,
  },
  // The connection strings of Go's MySQL driver and of Oracle have no scheme.
  goLogin: {
    hints: ['@tcp(', '@unix('],
    source: raw`\w:(?<secret>[^\s:"']{1,128})(?=@(?:tcp|unix)\()`,
    confirm: isLoginPassword,
  },
  oracleLogin: {
    hints: ['oracle:', 'sqlplus ', 'expdp ', 'impdp '],
    source: raw`(?:oracle:\w{1,8}:|(?:sqlplus|expdp|impdp) (?:-\w )?)\w{1,64}/(?<secret>[^\s@]{1,128})`,
    confirm: isLoginPassword,
  },
  // A line of `.pgpass` is host:port:database:user:password.
  pgpass: {
    hints: ['432:', '433:', '6543:', '25060:', ':*:'],
    source: raw`[\w*]:(?:\d{1,2}43[23]|6543|25060|\*):(?:[A-Za-z_][\w-]{0,63}|\*):[A-Za-z_][\w.@-]{0,63}:(?<secret>\S{1,256})`,
    confirm: isLoginPassword,
  },
  signedUrl: {
    hints: ['sig=', 'signature=', 'appid=', 'code=', 'sid=', 'sessionid='],
    source: raw`(?:[?&]code|\b(?:sig|signature|appid|\w{0,8}(?:sid|sessionid)))=(?<secret>[\w%+/.~-]{16,1024}={0,2})`,
    ignoreCase: true,
    confirm: (value) => isSecret(value, 'key'),
  },
} satisfies Record<string, SecretPattern>;

/** A password that is known by the user name before it, or by the words around it. */
const LOGINS = {
  loginCall: {
    hints: [
      'auth(',
      'auth=(',
      'credential(',
      'credentials(',
      'login(',
      'authenticate(',
      'connection(',
      'signin(',
    ],
    source: raw`(?:auth=?|credentials?|login|authenticate|signin|getConnection)\((?:(?:${STRING}|\w{1,32}), ?)?(?:${STRING}|user\w{0,8}|email), ?(?=${STRING}\))`,
    ignoreCase: true,
    follow: nextValue('word'),
  },
  // Drivers take a host, a user and a password in turn.
  connectCall: {
    hints: ['connect(', 'pdo('],
    source: raw`(?:connect|PDO)\((?:${STRING}|\$?\w{1,32}), ?${STRING}, ?(?=["'])`,
    follow: nextValue('word'),
  },
  hashingCall: {
    hints: ['bcrypt.', 'argon2.', 'password_hash('],
    source: raw`(?:(?:bcrypt|argon2)\.(?:hash|compare)\w{0,4}|password_hash)\(b?(?=["'])`,
    follow: nextValue('word'),
  },
  signingCall: {
    hints: ['jwt.', 'hmac('],
    source: raw`(?:\bjwt\.(?:sign|verify|encode|decode)|createHmac)\((?:\{[^\n}]{0,128}\}|[^\n,]{1,64}), ?(?=["'])`,
    follow: nextValue('word'),
  },
  loginPair: {
    hints: [
      ...[
        ' / ',
        'creds',
        'credentials',
        'account:',
        'login:',
        'login is',
        'admin/',
        'admin:',
        'root/',
        'root:',
      ],
      ...['in with ', 'in as ', 'in using '],
    ],
    source: raw`(?:\b(?:creds|credentials|log ?in|sign in|account)\b(?:(?: [a-z]{1,12}){0,4}:|(?: [a-z]{1,12}){0,3} (?:is|are|with|as|using))? (?!page|form)\x60?[\w.@+-]{1,64}\x60?(?: / |[:/]| with | and )|(?<![\w/.:-])(?:admin|root)(?: / |[:/])|@[\w.-]{1,64} / )(?![^\s/]{0,64}[/.]\w)`,
    ignoreCase: true,
    follow: nextValue('mixed'),
  },
  sqlUser: {
    hints: ['identified ', 'set password for'],
    source: raw`\b(?:IDENTIFIED (?:WITH \w{1,32} )?BY|SET PASSWORD FOR \S{1,128} =) (?=["']|\w{1,64};|\w{0,64}\d)`,
    ignoreCase: true,
    // In small letters, and with no user before it, "identified by" is English.
    follow(sighting) {
      const isSql = /^[A-Z]{2}/.test(sighting.match) || /\b(?:user|to) \S+ $/i.test(sighting.before);
      return isSql ? nextValue('word')(sighting) : undefined;
    },
  },
  namedAfterwards: {
    hints: [' as the pass', ' as pass', ' as my pass', ' is the pass', ' is my pass', ' for the pass'],
    source: raw`(?<!\S)(?<secret>\S{5,128})(?= (?:as|is|for) (?:the |my )?pass(?:word|phrase)\b)`,
    confirm: (value) => isSecret(value, 'mixed'),
  },
  valueBeforeName: {
    hints: ['- value: '],
    source: raw`- value: (?<secret>[^\n]{1,256})(?=\n {1,40}name: \w{0,64}(?:PASSWORD|SECRET|TOKEN|API_KEY)\b)`,
    confirm: (value) => isSecret(value, 'word'),
  },
  pin: {
    hints: ['pin is', 'pin:', 'pin=', 'pin code', 'pin ist'],
    source: raw`(?:\b(?:PIN|[Mm]y pin)|(?:CARD|SIM|ADMIN|USER)_PIN)(?: code)?(?: ist? |: ?|=)(?<secret>\d{4,8})\b`,
  },
} satisfies Record<string, SecretPattern>;

export const SECRET_PATTERNS = {
  ...SHAPED,
  ...COMMAND_PATTERNS,
  ...LOGINS,
  named: {
    hints: NAME_STEMS,
    source: raw`(?:${NAME_STEMS.join('|')})[\w-]{0,48}`,
    ignoreCase: true,
    follow: valueOfName,
  },
  namedInAnotherLanguage: {
    hints: FOREIGN_NAMES,
    source: FOREIGN_NAMES.join('|'),
    ignoreCase: true,
    follow: valueOfName,
  },
  randomString: {
    hints: [...'0123456789'],
    source: raw`(?<![\w+/-])[\w+/-]{32,}={0,2}`,
    confirm: looksRandom,
  },
} satisfies Record<string, SecretPattern>;
