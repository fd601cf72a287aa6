// Which host names in a project's key are only ssh's aliases for another.
import { sshConfig } from './ssh-config.js';

const FORGES = ['github.com', 'gitlab.com', 'bitbucket.org', 'codeberg.org'];
/** Where they take ssh on port 443. */
const SIDE_DOORS = ['ssh.github.com', 'altssh.gitlab.com', 'altssh.bitbucket.org'];

const withoutSideDoor = (host: string) =>
  SIDE_DOORS.includes(host) ? host.slice(host.indexOf('.') + 1) : host;

/** `github.com-work`, `nas` and `10.0.0.5` are not. */
function isDomain(host: string): boolean {
  const [, ...labels] = host.split('.');
  const last = labels.at(-1) ?? '';
  return last !== '' && [...last].every((char) => char >= 'a' && char <= 'z');
}

/**
 * An address can change, or be a tunnel to any server, so the alias is the better name. A real domain may be only routed
 * elsewhere, and is what other machines know the server by.
 */
function serverOf(host: string): string {
  const name = withoutSideDoor(host);
  if (FORGES.includes(name)) return name;
  const target = withoutSideDoor(sshConfig().hostNameOf(name) ?? name);
  const isAlias = isDomain(target) && (!isDomain(name) || name.includes(target) || FORGES.includes(target));
  return isAlias ? target : name;
}

/** Empty for a folder, or a name such as `source:chatgpt`. */
function hostOf(key: string): string {
  const host = key.slice(0, Math.max(0, key.indexOf('/')));
  return host.includes(':') ? '' : host;
}

/** `github.com-work/acme/shop` is `github.com/acme/shop`, if ssh would take it there. */
export function withoutAlias(key: string): string {
  const host = hostOf(key);
  return host ? serverOf(host) + key.slice(host.length) : key;
}

/** The key under each alias that the config spells out. */
export function aliasesOf(key: string): string[] {
  const host = hostOf(key);
  const aliases = host
    ? sshConfig()
        .namesFor(host)
        .filter((name) => name !== host && serverOf(name) === host)
    : [];
  return aliases.map((alias) => alias + key.slice(host.length));
}
