// Secrets on a command line where no name tells of them. Flags such as `--password` are names, and need no entry here.

import { isProse } from './secret-prose.js';
import type { SecretPattern, Sighting } from './secret-types.js';
import { isSecret, readValue, type Shape, unquoted } from './secret-values.js';

const { raw } = String;

/** The rest of one command, which a backslash carries on to the next line. */
const ARGUMENTS = raw`(?:[^\n|&]|\\\n|(?<! )[|&]){0,256}?`;
const WORD = raw`[^\s-]\S{0,127} `;
const USER = raw`["']?[^\s:%]{1,64}`;

/** Takes the value that follows a match, unless it is the next flag, a port or a word of the sentence around it. */
export const nextValue =
  (shape: Shape) =>
  ({ match, after }: Sighting) => {
    // In `-u "me:two words"` the quote was opened before the secret.
    const quote = /\s(["'])[^\s"']+$/.exec(match)?.[1];
    const secret = quote ? unquoted(readValue(quote + after)) : readValue(after);
    const isOther = /^[-<|]|^[\d.]{1,5}(?::[\d:./a-z]+)?$/.test(secret) || isProse(secret);
    return !isOther && isSecret(secret, shape) ? { offset: 0, secret } : undefined;
  };

/** `tools` are parted by commas. The secret follows `lead`, which starts an argument. */
function command(tools: string, lead: string): SecretPattern {
  const names = tools.split(', ');
  return {
    hints: names.map((name) => `${name} `),
    source: `\\b(?:${names.join('|')})(?= )${ARGUMENTS}(?<=\\s)(?:${lead})`,
    follow: nextValue('word'),
  };
}

/** Commands that read a secret from their standard input. */
const READER = raw`(?:sudo (?:-\w+ ){0,3}-\w{0,3}S|(?<![\w/])(?:chpasswd|passwd|kinit|cryptsetup)|--password-stdin|--with-token|--passphrase-fd|secrets? (?:put|set|create))\b`;

export const COMMAND_PATTERNS = {
  // With a space after it, the `-p` of these tools asks for the password, and the next word is something else.
  attachedFlag: command('mysql, mysqldump, mysqladmin, mariadb, 7z, 7za, rar, unrar', raw`-p(?=\S)`),
  smallP: command(
    'mongo, mongosh, mongodump, mongorestore, mongoexport, cqlsh, cypher-shell, twine, unlock-keychain',
    '-p ?',
  ),
  sshpass: command('sshpass', '(?<=sshpass )-p ?'),
  login: { ...command('login', '-p '), hints: [' -p '] },
  capitalP: command('sqlcmd, bcp, isql, zip, unzip, mosquitto_pub, mosquitto_sub, ipmitool', '-P ?'),
  ldap: command('ldapsearch, ldapadd, ldapmodify, ldapwhoami, add-generic-password', '-w '),
  redis: command('redis-cli, valkey-cli', '-a |AUTH '),
  keygen: command('ssh-keygen', '-[NP] '),
  openssl: command('openssl', '-k |["\']?pass:'),
  curl: command(
    'curl',
    `(?:-[a-zA-Z]{0,3}[uU] ?|--(?:proxy-)?user[ =])${USER}:|(?:-b|--cookie) (?=\\S{1,64}=)`,
  ),
  httpie: { ...command('http, https', `(?:-a|--auth) ${USER}:`), hints: [' -a ', ' --auth '] },
  samba: command('smbclient, rpcclient', `-U ?${USER}%`),
  secretStore: command('secret set, secret put, secretsmanager', '(?:--body|-b|--value|--secret-string)[ =]'),
  // With `-n` there is no file, so the password comes one word sooner.
  htpasswd: command('htpasswd', raw`-(?=\w{0,4}b)(?:\w{0,4}n\w{0,4} ${WORD}|\w{1,5} ${WORD}${WORD})`),
  rabbitmq: command('rabbitmqctl', `(?:add_user|change_password) ${WORD}`),
  windows: command(
    'net use, net user, xfreerdp, cmdkey',
    raw`(?:/user:|(?<=net user ))\S{1,64} (?!/)|/p(?:ass)?:`,
  ),
  lftp: command('lftp', raw`-u [^\s,]{1,64},`),
  powerShell: {
    hints: ['convertto-securestring'],
    source: 'ConvertTo-SecureString (?:-String |-AsPlainText |-Force ){0,3}',
    follow: nextValue('word'),
  },
  // For any other tool, `-p` after a user is a password only if the value looks like one.
  afterUser: {
    hints: [' -p '],
    source: raw` (?:-[uU]|--user(?:name)?) \S{1,64} -[pP] `,
    follow: nextValue('mixed'),
  },
  piped: {
    hints: ['echo ', 'printf '],
    source: raw`\b(?:echo (?:-[ne] )?|printf (?:["']?%s(?:\\n)?["']? )?)(?=(?:"[^"\n]{1,256}"|'[^'\n]{1,256}'|[^\s|]{1,256}) ?\|[^\n|;&]{0,160}?${READER})`,
    follow: nextValue('word'),
  },
  hereString: { hints: ['<<<'], source: `${READER}[^\\n<]{0,128}<<< ?`, follow: nextValue('word') },
} satisfies Record<string, SecretPattern>;
