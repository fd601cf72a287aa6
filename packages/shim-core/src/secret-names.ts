// What a name says about the value that it is given.

/**
 * A `password` is chosen by a person, so it can be any word. A `token` is made by a machine, and the same names are
 * used for much else. A `key` is mostly no secret at all.
 */
export type NameKind = 'password' | 'token' | 'key';

/** "Password" in other languages, in small letters. */
export const FOREIGN_PASSWORDS = [
  ...'passwort kennwort contraseña contrasena clave senha mdp wachtwoord hasło haslo heslo lösenord'.split(
    ' ',
  ),
  ...'salasana şifre parola пароль 密码 密碼 口令 パスワード 비밀번호 비번'.split(' '),
  'mot de passe',
  'mật khẩu',
];
export const FOREIGN_TOKENS = ['密钥', '令牌', 'トークン', 'apiキー', '토큰', 'токен', 'ключ'];

/** Every name that can tell of a secret holds one of these. */
export const NAME_STEMS = [
  ...'pass pw secret token cred key auth psk mnemonic salt _pat dsn'.split(' '),
  'seed phrase',
  'recovery phrase',
];

/** These say which secret it is, and so can follow the telling word, as in `SECRET_KEY_BASE` or `password2`. */
const VARIANT =
  / (?:\d+|v\d|base|value|plain|raw|b64|base64|hex|prod|production|dev|staging|test|live|old|new|confirmation)$/;

const PASSWORD =
  /(?:pass(?:word|wd|phrase|code)|pwd|(?:^| |require|store|key|db|ssh|root|admin|user|smtp)(?:pass|pw)| psk|masterauth|mnemonic|phrase)$/;
const TOKEN =
  /(?:secret|token| cred(?:ential)?s?|(?:api|app|access|secret|private|signing|encryption|master|license|account|auth|subscription|shared|client) ?key| authorization)$/;
const KEY = / (?:key|key data|auth|salt|pat|dsn|secrets|keys|tokens)$/;

const ABOUT =
  / (?:file|path|dir|url|uri|name|id|arn|ref|type|prefix|header|version|ttl|expir|alg|hash|regex|pattern|model)/;
const OWNER = /^ (?:admin|root|user|db|database|smtp|mail|mysql|postgres|redis)$/;

/** A compiler's pass, a lexer's token and a map's key share these words. */
const OTHER_SENSE =
  / (?:(?:first|second|third|1st|2nd|next|last|final|single|separate|extra|another|one|each|lint|render|review|tests?|all|to|should|must|proxy|fastcgi|uwsgi) pass|(?:pad|eos|bos|unk|sep|cls|mask|start|end|stop|special|next|last|page|design|color|unexpected|max|per|cancellation) token|public key)$/;
/** These name a button, a flag or a stored secret. They rarely hold one. */
const LABEL =
  / (?:forgot|reset|change|show|hide|is|has|use|require|enter|invalid|wrong|missing|existing|tls|pull) \w+$/;
const LOOKUP_KEY =
  /(?:PRIMARY|FOREIGN|SORT|PARTITION|CACHE|STORAGE|TOKEN|PASSWORD|PUBLIC|PROJECT|REDIS|ROUTING|S3|OBJECT|QUERY|CONFIG|SETTINGS|THEME|STATE|LOCK|ID|HOT|META|CONTEXT|I18N|TRANSLATION)_KEY$/;

/** The name in small letters, with a space before each of its words. */
const wordsOf = (name: string) => ` ${name.replace(/[-_.]+|(?<=[a-z])(?=[A-Z\d])/g, ' ').toLowerCase()}`;

export function kindOfName(name: string): NameKind | undefined {
  const words = wordsOf(name).trimEnd().replace(VARIANT, '').replace(VARIANT, '');
  if (FOREIGN_PASSWORDS.some((word) => words.endsWith(word))) return 'password';
  if (FOREIGN_TOKENS.some((word) => words.endsWith(word))) return 'token';
  if (OTHER_SENSE.test(words)) return undefined;
  if (PASSWORD.test(words)) return 'password';
  if (TOKEN.test(words)) return 'token';
  if (KEY.test(words)) return 'key';
  // `PASSWORD_ADMIN` says whose secret it is, while `PASSWORD_FILE` says something about one.
  const [, word, qualifier = ''] = / (password|secret|token|api key)( .*)$/.exec(words) ?? [];
  if (!word || !name.includes('_') || ABOUT.test(qualifier)) return undefined;
  return word === 'password' && /^[A-Z_ ]+$/.test(name) && OWNER.test(qualifier) ? 'password' : 'key';
}

export const isLabel = (name: string): boolean => LABEL.test(wordsOf(name));

/** In the environment a key is a service's, unless its name says that it is for looking something up. */
export const isServiceKey = (name: string): boolean =>
  /_(?:KEY|AUTH|SALT|PAT|DSN)$/.test(name) && !LOOKUP_KEY.test(name);

/** The value spells the name again, as that of an enum does. */
export const spellsName = (text: string, name: string): boolean => wordsOf(text) === wordsOf(name);

/** The value only repeats the word, as a translation or an enum does. */
export const isNameItself = (text: string): boolean =>
  FOREIGN_PASSWORDS.includes(text.toLowerCase()) ||
  /^(?:(?:new|old|current|confirm|api|access|refresh|auth|id|client|x-api)[ _-]?)?(?:password|secret|token|key):?$/i.test(
    text,
  );
