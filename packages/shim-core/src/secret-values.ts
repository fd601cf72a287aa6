// Telling a secret from the placeholders, code and prose that stand where one could.

/**
 * How much a value must look like a secret. The less its surroundings say, the more it has to show:
 * `word` is any literal, `mixed` has digits or symbols among its letters, and `key` is also long and unbroken.
 */
export type Shape = 'word' | 'mixed' | 'key';

const QUOTED = /^(?:"(?:[^"\\\n]|\\.){1,512}"|'[^'\n]{1,512}'|`[^`\n]{1,512}`|\\"[^"\n]{1,512}\\")/;
/** Unquoted, a value ends before the next parameter or tag, and before the punctuation of the code around it. */
const BARE =
  /^["']?(?:(?![&;][\w ]{1,24}=|,\w{1,24}[=:]|<\/|\\n)[^\s"'`\u3000-\ud7af\uff00-\uffef]|\b["']\b){1,2048}(?<![,;)}|\\]|\):)/;
/** The quote in `prompt("Password: ")` closes a string, and opens no value. */
const CLOSING_QUOTE = /^["'`](?:[\s),;\]]|\+ |\.$)/;

/** The value that `text` starts with, quotes included, or '' if there is none. */
export function readValue(text: string): string {
  if (!isQuoted(text)) return BARE.exec(text)?.[0] ?? '';
  const value = (QUOTED.exec(text) ?? BARE.exec(text))?.[0] ?? '';
  return CLOSING_QUOTE.test(text) && !looksGenerated(unquoted(value)) ? '' : value;
}

export const isQuoted = (value: string): boolean => /^(?:["'`]|\\")/.test(value);
export const unquoted = (value: string): string => value.replace(/^(?:["'`]|\\")|(?:["'`]|\\")$/g, '');

/** A variable or a slot in a template. `$uperS3cret` is neither, since few variables have a digit inside a word. */
const SLOT =
  /\[redacted|\$[{(]|\{\{|[#%]\{|^\$(?:[A-Z_][A-Z\d_]*|[A-Za-z_]+|env:\w+|\d)(?:$|[-:.[/])|^\{[\w.()[\]]+\}?$|^<[^>]*>\W*$|^(?:[Bb]earer|Basic|[Tt]oken) (?:$|[$%{<]|token$)|^(?:%s|\{\d?\})\W|^<[A-Za-z_-]+$|^\[[A-Za-z_ -]*\]?$|^%(?:\w+%|[sv]|\(\w+\)s?)$|^__\w+__$|^[!:@&*][A-Za-z_]+$/;
/** What documentation puts where the reader's own secret goes. */
const STAND_IN =
  /^(?:[\W_]*$|(?:your|insert|replace|enter|paste)(?:[\W_]|pass|api|token|secret|key)\D*$|(?:redacted|placeholder|example|todo|tbd|n\/a)$)|(?:[_-]|goes )(?:here|placeholder)$|^(?:\D{0,16}[_-])?[x*]{3}[x*_-]*\.?$|\.{3}|…/i;
/** Where a secret is kept, which is no secret. */
const LOCATION =
  /^(?:(?:~|\.\.?)\/|\/[a-z_.-]+(?:\/|$)|\/Users\/|[A-Z]:\\|[a-z]+:\/\/|(?:env|file|arn|vault):|[\w./-]+\.(?:[jt]sx?|json|ya?ml|toml|md|txt|pem|key|crt|env|py|go|rs|sh)(?::\d+)*$)/;
/** The constants, types and settings that languages and their libraries define. */
const KEYWORD =
  /^(?:true|false|yes|no|on|off|null|nil|none|undefined|string|str|text|number|int|bool|boolean|bytes|any|unknown|object|await|new|async|function|read|write|inherit|include|omit|same-origin|required|optional|enabled|disabled|default|auto|bearer|basic|hashed|encrypted)(?:[!?.]?$|\|)/i;
/** Terms of the trade that mix letters and digits. */
const JARGON =
  /^(?:(?:base|sha|md|utf|oauth|aes|rsa|tls|http|ipv|[herp]s|ed|x|u?int|es|pkcs|iso|rfc)\d{1,5}|argon2\w*|pbkdf2|auth0|1password|[ike]\d+[nse]|s3|ec2|v?\d{1,4}(?:st|nd|rd|th|[a-z]|ms|[kmg]b|min|bits?|fa|chars?|days?|hours?)?)$/i;
const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;
const EMAIL = /^[\w.+-]+@[a-z][\w.-]*\.[a-z]{2,}$/;

/** A call, an index or a generic type: `getToken()`, `tokens[i]`, `Option<String>`. */
const EXPRESSION = /^(?:[(![{&*]*[A-Za-z_$][\w$]*(?:(?:\??\.|::|->)[\w$]+)*!?(?:[([]|<[A-Za-z])|[([{])/;
/** Brackets inside a password are followed by more of it. */
const NO_EXPRESSION = /^\w+[([<][^.()[\]<>]*(?:[#@%^~]|\d[A-Za-z])|[)\]][A-Za-z\d#@%]/;
const MEMBER = /^[A-Za-z_$][\w$]*(?:(?:[?!]?\.|::|->)[A-Za-z_]\w*)+!?$/;
const COMMON_OBJECT =
  /^(?:process|import|os|env|self|this|req|request|res|ctx|config|cfg|conf|settings|options|opts|args|params|props|data|user|var|local|module|form|body|input)\W/i;
/** A name of which a whole part tells of a secret, such as `newToken` or `db_password`, is a variable or a type. */
const NAMESAKE =
  /(?:^|[_.])(?:pass(?:word|wd|phrase)?|pwd?|secret|token|key|auth|cred(?:ential)?|hash)s?(?:$|[_.A-Z])|(?:^|_)(?:PASS(?:WORD)?|SECRET|TOKEN|KEY)(?:$|_)|(?:Password|Pwd|Secret|Token|Key|Auth|Credential|Str|String|Type|Hash)s?(?:$|[A-Z])/;

/** The one judgement of a value, whichever syntax it came in. */
export function isSecret(value: string, shape: Shape): boolean {
  if (!value) return false;
  const text = isQuoted(value) ? unquoted(value) : value.replace(/[.:?*]{1,2}$/, '');
  if (shape !== 'key' && looksGenerated(text)) return true;
  if (shape !== 'word' && !isMixed(text)) return false;
  if (shape === 'key' && !isKeyLike(text)) return false;
  if (SLOT.test(text) || STAND_IN.test(unquoted(value)) || LOCATION.test(text) || KEYWORD.test(text))
    return false;
  return isQuoted(value) || !isCode(text);
}

/** A password manager's output has brackets and dollars as code has, but no words between them. */
function looksGenerated(text: string): boolean {
  if (text.length < 10 || /\s|[a-z]{4}|^\$[{(]|^\{\{/.test(text)) return false;
  if (!(/[a-z]/.test(text) && /[A-Z]/.test(text) && /[^\w./-]/.test(text))) return false;
  const runs = text.match(/\d+|[A-Z][a-z]{2,}|[a-z]+|[A-Z]+|[\W_]+/g) ?? [];
  return runs.length >= text.length * 0.55;
}

function isCode(text: string): boolean {
  if (EXPRESSION.test(text)) return !NO_EXPRESSION.test(text);
  return MEMBER.test(text) && (COMMON_OBJECT.test(text) || (NAMESAKE.test(text) && text.length < 64));
}

/** A variable that is passed along, as in `password=password` or `token: newToken`. */
export const isNamesake = (value: string): boolean =>
  /^[A-Za-z_]+[.!?]?$/.test(value) && NAMESAKE.test(value);

/** Could be the name of a variable, were it to stand in code. */
export const isIdentifier = (value: string): boolean => /^[A-Za-z_]+\d?$/.test(value) || MEMBER.test(value);

function isMixed(text: string): boolean {
  if (text.length < 5 || /\s/.test(text) || !/[a-z]/i.test(text)) return false;
  if (/[^\W_][!#$%^&*+~@]+[^\W_]|\d[!#]|[a-z][A-Z]\w*[!#$%]$/.test(text)) return !EMAIL.test(text);
  if (!/\d/.test(text)) return false;
  // Parts that are each a word, a small number or jargon make a name, such as `color-blue-500` or `OAuth2-based`.
  const parts = text.split(/[-_./:,=]/);
  if (parts.some((part) => /\d/.test(part) && !JARGON.test(part))) return true;
  return parts.length > 1 && (/\d{6}/.test(text) || /^(?:[A-Z][a-z]+[-_.])+\d+$/.test(text));
}

/** Made to pass a password policy: it has capitals and small letters, and then a symbol or digits. */
export function looksChosen(value: string): boolean {
  const text = unquoted(value).replace(/\.$/, '');
  const isCompliant =
    /[a-z]/.test(text) && /[A-Z]/.test(text) && /[!@#$%&*]|\d\d$|[A-Za-z]\d[a-z]/.test(text);
  return text.length >= 8 && isCompliant && !/[/.:=]|\*\*/.test(text) && isSecret(value, 'mixed');
}

export const isCommitHash = (value: string): boolean =>
  /^(?:[\da-f]{7,12}|[\da-f]{40})\.?$/.test(unquoted(value));

/** Long enough to be a key even where "key" could mean a database's, and no id. */
function isKeyLike(text: string): boolean {
  if (text.length < 16 || UUID.test(text)) return false;
  return (text.match(/[A-Za-z\d%]{10,}/g) ?? []).some((run) => /\d[A-Za-z]/.test(run));
}

/** Random text switches between digits, capitals and small letters far more often than any identifier. */
export function looksRandom(text: string): boolean {
  if (!(/\d/.test(text) && /[a-z]/.test(text) && /[A-Z]/.test(text))) return false;
  const runs = text.match(/\d+|[a-z]+|[A-Z]+/g) ?? [];
  // A branch or a path switches often too, but most of its many parts are whole words.
  const words = text.split(/[-_/]/).filter((part) => /^(?:[A-Z]?[a-z]{2,}|[A-Z]{3,}|\d+)$/.test(part));
  return runs.length >= text.length * 0.48 && words.length < 4;
}
