// Weighing a name, its value and their surroundings. Each function returns the secret, or false if there is none.

import { isLabel, isNameItself, isServiceKey, type NameKind, spellsName } from './secret-names.js';
import { endsClause, endsLine, isMessage, isProse, readLine, readPhrase } from './secret-prose.js';
import { isCommitHash, isIdentifier, isNamesake, isQuoted, isSecret, unquoted } from './secret-values.js';

/** A telling name, and the value that one layout finds for it. */
export interface Pair {
  name: string;
  kind: NameKind;
  /** The start of the line, up to the name. */
  before: string;
  /** What stands between the name and the value. */
  link: string;
  value: string;
  /** The text after the value. */
  rest: string;
}

/** For where the layout alone proves nothing. */
function looksLikeOne({ name, kind, value }: Pair): string | false {
  const isVague = kind === 'key' && !/(?:password|secret|token|key)_/i.test(name);
  const isPin = kind === 'password' && /^\d{6}[^a-z]*$/i.test(value);
  return (isPin || isSecret(value, isVague ? 'key' : 'mixed')) && value;
}

/** For where the value is certainly a literal, so that any word will do. */
export function stated(pair: Pair): string | false {
  const { name, kind, link, value } = pair;
  const text = unquoted(value);
  if (isLabel(name) || isMessage(text) || (kind === 'key' && !isServiceKey(name))) return looksLikeOne(pair);
  // In code, a constant such as `ERROR_KEY = 'error'` is mostly a map's key.
  if (kind === 'key' && link !== '=') return isSecret(value, 'mixed') && !/[[{]/.test(text) && value;
  if (isNameItself(text) || spellsName(text, name) || (kind !== 'password' && /^[\d.,_]{1,7}$/.test(text)))
    return false;
  // A quoted name in capitals, such as "GITHUB_TOKEN", is that of the variable that holds the secret.
  if (/^[A-Z]+(?:_[A-Z]+)+$/.test(text)) return false;
  return isSecret(value, 'word') && value;
}

export function phraseIn(pair: Pair): string | false {
  const phrase = pair.kind !== 'key' && readPhrase(pair.value + pair.rest);
  return !!phrase && isSecret(pair.value, 'word') && !isMessage(phrase) && phrase;
}

const isEnvironmentName = (name: string) => /^[A-Z][A-Z\d_]+$/.test(name);
const startsLine = (before: string) => /^\s*(?:[-*+#>] ?|export |set )?$/.test(before);

export function assigned(pair: Pair): string | false {
  const { name, before, link, value } = pair;
  // A test runner prints "PASS: TestLogin2" and "pass: 120".
  if (link.includes(':') && (name === 'PASS' || (/^pass$/i.test(name) && /^\d{1,3}$/.test(value))))
    return false;
  // A ternary has `? token : other`, and `${NAME:?…}` gives a message.
  if (/\? ["']?$|\$\{$/.test(before)) return false;
  if (value.startsWith('`')) return inMarkdown(pair);
  if (isQuoted(value)) return stated(pair);
  return link === '=' ? afterEquals(pair) : afterColon(pair);
}

/** With no space around it, `=` is mostly that of an env file, a query or a connection string. */
function afterEquals(pair: Pair): string | false {
  const { name, kind, before, value, rest } = pair;
  const isEnvironment = isEnvironmentName(name);
  // ODBC puts braces around a value, where a template would put them around a variable.
  const braced =
    before.endsWith(';') && /^\{[^{}\n]*[^\w{}\n.][^{}\n]*\}|^\{\w*\d\w*\}/.exec(value + rest)?.[0];
  if (braced) return braced;
  if (!isEnvironment && (isNamesake(value) || standsInCode(pair))) return false;
  if (!stated(pair)) return false;
  // In a connection string only the semicolon ends a value, and in `"NAME=two words"` only the quote.
  const isEnclosed = /; ?$|(?:- |-e )["']$/.test(before);
  const spaced = isEnclosed && /^ [^;="'\n]{1,64}(?=[;"'\n]|$)/.exec(rest)?.[0];
  if (spaced) return value + spaced;
  const mayBePhrase = startsLine(before) ? kind === 'password' || isEnvironment : isPassphrase(name);
  return (mayBePhrase && (readLine(value + rest) || phraseIn(pair))) || value;
}

/** A colon or a spaced `=` is as common in code and prose as in settings. */
function afterColon(pair: Pair): string | false {
  const { name, kind, before, link, value, rest } = pair;
  const isEnvironment = isEnvironmentName(name) && link.includes(':') && endsLine(rest);
  if ((isNamesake(value) && !isEnvironment) || standsInCode(pair)) return looksLikeOne(pair);
  // A bold term in a list is followed by its description, which is seldom a single word.
  if (link.includes('*'))
    return kind === 'password' && endsLine(rest) && !isProse(value) ? stated(pair) : looksLikeOne(pair);
  const mayBePhrase =
    isPassphrase(name) || (startsLine(before) && (kind === 'password' || name.includes('_')));
  const phrase = mayBePhrase && phraseIn(pair);
  if (phrase) return phrase;
  // "token: expired" and "Forgot password: the email never came" are prose, but any word can be a password.
  if (!endsClause(rest) || (isProse(value) && !isEnvironment)) return looksLikeOne(pair);
  if (kind === 'password' || isEnvironment) return stated(pair);
  // A bare "secret" with a dashed word after it mostly names one that is stored elsewhere.
  const isSpecific = /\w[_.-]\w|[a-z][A-Z]/.test(name) || (/^[a-z]/.test(name) && !value.includes('-'));
  const isSetting = startsLine(before) && endsLine(rest) && isSpecific && !value.includes('.');
  return isSetting || /^[A-Za-z]{20,}$/.test(value) ? stated(pair) : looksLikeOne(pair);
}

const isPassphrase = (name: string) => /phrase|mnemonic/i.test(name);

/** An unquoted word in code is a variable. Prose and settings declare nothing and close no brackets. */
function standsInCode({ name, before, link, value, rest }: Pair): boolean {
  if (!isIdentifier(value)) return false;
  if (/\b(?:const|let|var|val|final|pub) $/.test(before) || /^(?:self|this)\./.test(name)) return true;
  if (/\([^)]*$/.test(before) && /^[,)]/.test(rest)) return true;
  if (link === ' = ' && /^ {2}|[.,] ?$/.test(before)) return true;
  if (link === '=') return /^(?:\)|,(?:\s|$))/.test(rest);
  return (
    /^(?:[;)]|,[ \t]*(?:\n|$)| ?\})/.test(rest) ||
    link.includes(':=') ||
    /^_|[a-z]_[a-z]+\.|\.\w+[_A-Z]/.test(value)
  );
}

/** Backticks mark code far more often than a password, unless the name is no more than the word. */
function inMarkdown(pair: Pair): string | false {
  const text = unquoted(pair.value);
  if (!isSecret(text, 'word') || isNamesake(text)) return false;
  return /^password$/i.test(pair.name) && !text.includes(' ') ? stated(pair) : looksLikeOne(pair);
}

/** Many calls take two strings, so the callee or the name must be one that deals in settings. */
export function passed(pair: Pair): string | false {
  const { name, before, link } = pair;
  if (link === '(') return /(?:^|\.)(?:(?:set|with)_?\w+|password)$/i.test(name) ? stated(pair) : false;
  if (!link.includes(',')) return stated(pair);
  const setsIt = /(?:define|env\w*(?:\.\w+)?|set\w*|put|fill|type|property)\(\s?["']#?$/i.test(before);
  return setsIt ? stated(pair) : !/\w\.\w/.test(pair.value) && looksLikeOne(pair);
}

/** What stands before a name that is set with no more than a space: `.netrc`, a Dockerfile, or `config set`. */
const DIRECTIVE =
  /(?:\b(?:machine \S+|default)\s+login \S+|^\s*login \S+|\bENV|\bsetx|#define|\(def|^enable|\b(?:configure|secrets?|config) set|\bconfig --\w+|\b(?:nmcli|mysqladmin)(?: .*)?)\s+["']?(?:\w+:)?$/;
const SERVER_SETTING = /^(?:requirepass|masterauth|[a-z_-]+[_-]pass(?:word)?)$/;

/** With only a space before the value, something else must show that this is no sentence. */
export function directed(pair: Pair): string | false {
  const { name, kind, before, value, rest } = pair;
  if (kind === 'key' || value.startsWith('`')) return false;
  // A manual has "the --password flag" and "--token TOKEN".
  const isFlag = /^-(?!-no-)/.test(name) && !/^(?:flag|option|arg|param|id=|[A-Z_]+\]?$)/.test(value);
  const isSql =
    kind === 'password' && value.startsWith("'") && (name === 'PASSWORD' || /\bwith /i.test(before));
  const isOwnLine =
    before.trim() === '' &&
    endsLine(rest) &&
    (SERVER_SETTING.test(name) || (name === 'password' && before !== ''));
  // Gradle, and many a person, put a quoted value straight after its name.
  const isQuotedSetting =
    kind === 'password' && isQuoted(value) && (/[a-z]P|_/.test(name) || /\buser/.test(before));
  return (
    (isFlag || isSql || isQuotedSetting || isOwnLine || DIRECTIVE.test(before)) &&
    !isProse(value) &&
    stated(pair)
  );
}

/** Between the name and the verb there may be a few words that say whose it is. Other words change the subject. */
const ABOUT_THE_NAME =
  /^(?:'s| (?:is|was|ist|lautet|est|es|é|è|это|for|of|on|für|pour|para|de|do|da|для|от)| to .+ is):?\s/;

export function said(pair: Pair): string | false {
  const { name, kind, before, link, value, rest } = pair;
  const isAboutIt = ABOUT_THE_NAME.test(link);
  const isChanged = link === ' to ' && /\b(?:set|changed?|reset|updated?) (?:\S+ ){0,3}$/i.test(before);
  if (!isAboutIt && !isChanged) return link.endsWith(' is ') && value.length >= 10 && looksLikeOne(pair);
  if (value.startsWith('`')) return inMarkdown(pair);
  if (isQuoted(value)) return kind === 'key' ? looksLikeOne(pair) : stated(pair);
  // Two words after "the password is" mostly describe it, as "case sensitive" does.
  const phrase = (isPassphrase(name) || (kind === 'password' && link.includes(' is'))) && phraseIn(pair);
  if (phrase && (isPassphrase(name) || phrase.split(' ').length > 2)) return phrase;
  // Few adjectives of other languages are listed, so there a plain word needs a "my" to count.
  const isEnglish = /(?: is| was|'s)\b/.test(link) && /pass(?:word|phrase|code)|pw/i.test(name);
  const isMine = /(?:\b(?:mein|mon|mi|minha|mijn|mia)|мой) $/i.test(before);
  const isBareWord = kind === 'password' && (isEnglish || isMine) && !isProse(value) && !isNamesake(value);
  return isBareWord && (value.endsWith('.') || endsClause(rest)) ? stated(pair) : looksLikeOne(pair);
}

/** In Chinese, Japanese and Korean, a Latin word with more text joined to it is a term, such as "bcrypt". */
export function saidWithoutSpaces(pair: Pair): string | false {
  const { kind, value, rest } = pair;
  const standsAlone = endsClause(rest) || /^[」”]?\s?(?:です|입니다)/.test(rest);
  if (kind === 'password' && standsAlone && !isProse(value)) return stated(pair);
  return !/^[でをに]/.test(rest) && looksLikeOne(pair);
}

/** The last resort, where only the nearness of the name speaks for the value. */
export function nearby(pair: Pair): string | false {
  const { name, kind, link, value } = pair;
  const text = unquoted(value);
  // After "tests pass" or "the token", a commit, a path or the next setting is likelier than a secret.
  if (isCommitHash(value) && text.length < 40) return false;
  if (/^[\w.-]+[:=](?!=?$)|:$|\/.*\./.test(text) || /^pass$/i.test(name)) return false;
  if (link.includes('\n') && !/^["'`*]*:/.test(link)) return false;
  return (kind === 'password' || text.length >= 10) && !/^\d+\.?$/.test(text) && looksLikeOne(pair);
}
