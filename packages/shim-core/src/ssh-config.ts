// Reads the host names in `~/.ssh/config`, as ssh_config(5) describes them. `ssh -G` would cost more than the whole hook.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { isAbsolute, join, parse, sep } from 'node:path';
import { expandHome, homeDir } from './data-dir.js';

/** As in ssh. */
const MAX_INCLUDE_DEPTH = 16;

/** A `HostName` line. It holds for a name that fits every one of the lists of patterns that it stands under. */
interface Rule {
  conditions: string[][];
  hostName: string;
}

const isPattern = (word: string) => word.includes('*') || word.includes('?');

function fits(pattern: string, name: string): boolean {
  if (!isPattern(pattern)) return pattern === name;
  let [at, next, star, resume] = [0, 0, -1, 0];
  while (at < name.length) {
    if (pattern[next] === '*') [star, resume] = [next++, at];
    else if (pattern[next] === '?' || pattern[next] === name[at]) [at, next] = [at + 1, next + 1];
    else if (star === -1) return false;
    else [at, next] = [++resume, star + 1];
  }
  return pattern.slice(next).replaceAll('*', '') === '';
}

const fitsList = (patterns: string[], name: string) =>
  patterns.some((pattern) => fits(pattern, name)) &&
  !patterns.some((pattern) => pattern.startsWith('!') && fits(pattern.slice(1), name));

/** A line's keyword and arguments. One `=` may stand between the two, and a word that opens with `#` ends them. */
function wordsOf(line: string): string[] {
  // Nearly every line is this plain, and going through it by the letter would be felt.
  if (!/["'#=\t]/.test(line)) return line.split(' ').filter(Boolean);
  const words: string[] = [];
  let word = '';
  let quote = '';
  for (const char of `${line} `) {
    if (char === quote) quote = '';
    else if (quote) word += char;
    else if (char === '"' || char === "'") quote = char;
    else if (char === '#' && !word) break;
    else if (char > ' ' && (char !== '=' || words.length > (word ? 0 : 1))) word += char;
    else if (word) {
      words.push(word);
      word = '';
    }
  }
  return words;
}

/** Any criterion but the host's name takes a command or a connection to decide, so its block never holds. */
function conditionsOfMatch([criterion, list = '', ...rest]: string[]): string[][] {
  if (criterion === undefined || criterion === 'all') return [];
  const isOfName = criterion === 'host' || criterion === 'originalhost';
  return isOfName ? [list.split(','), ...conditionsOfMatch(rest)] : [[]];
}

function versionOf(path: string): string {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats ? `${stats.ino} ${stats.size} ${stats.mtimeMs}` : '';
  } catch {
    return '';
  }
}

class SshConfig {
  private readonly rules: Rule[] = [];
  /** Of each file and folder that was looked at. */
  private readonly versions = new Map<string, string>();

  constructor(readonly folder: string) {
    this.readFile(join(folder, 'config'), [], []);
  }

  get isCurrent(): boolean {
    return [...this.versions].every(([path, version]) => versionOf(path) === version);
  }

  /** The names that are spelled out, and may lead to a host or to one below it. */
  namesFor(host: string): string[] {
    return this.rules
      .filter(({ hostName }) => hostName.endsWith(host) || hostName.includes('%h'))
      .flatMap(({ conditions }) => conditions.flat())
      .filter((word) => !isPattern(word) && !word.startsWith('!'));
  }

  /** The first line that holds is the one that counts. */
  hostNameOf(name: string): string | undefined {
    const rule = this.rules.find(({ conditions }) => conditions.every((list) => fitsList(list, name)));
    return rule?.hostName.replaceAll('%h', name);
  }

  /** What cannot be read names no host, and must not stop a hook. */
  private look<Result>(path: string, read: () => Result): Result | undefined {
    const version = versionOf(path);
    this.versions.set(path, version);
    try {
      return version ? read() : undefined;
    } catch {
      return undefined;
    }
  }

  private readFile(path: string, outer: string[][], includers: string[]): void {
    if (includers.includes(path) || includers.length > MAX_INCLUDE_DEPTH) return;
    const text = this.look(path, () => (statSync(path).isFile() ? readFileSync(path, 'utf8') : '')) ?? '';
    let conditions = outer;
    for (const line of text.split('\n').map((raw) => raw.trim())) {
      // Most lines are about something else, and splitting them all would be felt.
      if (!['host', 'matc', 'incl'].includes(line.slice(0, 4).toLowerCase())) continue;
      const [keyword, ...values] = wordsOf(line.toLowerCase());
      if (keyword === 'host') conditions = [...outer, values];
      else if (keyword === 'match') conditions = [...outer, ...conditionsOfMatch(values)];
      else if (keyword === 'hostname' && values[0]) this.rules.push({ conditions, hostName: values[0] });
      else if (keyword === 'include') {
        const [, ...globs] = wordsOf(line);
        for (const file of globs.flatMap((glob) => this.filesAt(glob)))
          this.readFile(file, conditions, [...includers, path]);
      }
    }
  }

  private filesAt(glob: string): string[] {
    const written = expandHome(glob);
    const path = isAbsolute(written) ? join(written) : join(this.folder, written);
    const { root } = parse(path);
    let found = [root];
    for (const part of path.slice(root.length).split(sep)) {
      const isMeant = (name: string) => fits(part, name) && (part.startsWith('.') || !name.startsWith('.'));
      const namesIn = (dir: string) =>
        isPattern(part) ? (this.look(dir, () => readdirSync(dir).sort()) ?? []).filter(isMeant) : [part];
      found = found.flatMap((dir) => namesIn(dir).map((name) => join(dir, name)));
    }
    return found;
  }
}

let config: SshConfig | undefined;

/** Names are in lower case, as they are in a project's key. A server runs for days, so the files are read again when they change. */
export function sshConfig(): SshConfig {
  const folder = join(homeDir(), '.ssh');
  if (config?.folder !== folder || !config.isCurrent) config = new SshConfig(folder);
  return config;
}
