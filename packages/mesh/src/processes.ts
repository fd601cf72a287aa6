// Most hosts have no hook for the end of a session, and a killed one fires none. So we watch their process.
import { readFileSync, readlinkSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { errorCode, hostname } from '@hive-mind/shim-core/internal';

export interface ProcessMark {
  pid: number;
  /** When it started, where the system says: a pid is used again. */
  started?: string;
  /** A pid means nothing on another machine, or in another container. */
  place: string;
}

interface Described {
  parent: number;
  group: number;
  /** Its controlling terminal, if it has one, and the group that is in the foreground there. */
  terminal?: string;
  foreground: number;
  /** As by Ctrl-Z, which gives its terminal back to the shell. */
  isStopped: boolean;
  argv: string[];
}

const IS_LINUX = process.platform === 'linux';
const SHELLS = ['sh', 'bash', 'dash', 'zsh', 'ash', 'ksh', 'fish'];
/** A host's shell, the user's login shell, the one around our launcher, and that itself. */
const MAX_SHELLS = 4;
const PS_TIMEOUT_MS = 500;

/** A process can end, or be hidden from us, at any moment. */
function ifVisible<Result>(look: () => Result): Result | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

function procStat(pid: number) {
  const text = readFileSync(`/proc/${pid}/stat`, 'utf8');
  const fields = text.slice(text.lastIndexOf(')') + 2).split(' ');
  return {
    isZombie: fields[0] === 'Z',
    isStopped: fields[0] === 'T',
    parent: Number(fields[1]),
    group: Number(fields[2]),
    terminal: fields[4] === '0' ? undefined : fields[4],
    foreground: Number(fields[5]),
    started: fields[19],
  };
}

const describeFromProc = (pid: number): Described => ({
  ...procStat(pid),
  argv: readFileSync(`/proc/${pid}/cmdline`, 'utf8').split('\0'),
});

function run(program: string, args: string[]): string {
  // Loaded late, since a prompt hook must not pay for it.
  const { execFileSync }: typeof import('node:child_process') = require('node:child_process');
  return execFileSync(program, args, { encoding: 'utf8', timeout: PS_TIMEOUT_MS });
}

export function describeFromPs(pid: number): Described {
  const columns = ['ppid', 'pgid', 'stat', 'tty', 'tpgid', 'args'].flatMap((name) => ['-o', `${name}=`]);
  const line = run('/bin/ps', [...columns, '-p', String(pid)]);
  const [parent, group, state = '', tty, foreground, ...argv] = line.trim().split(/\s+/);
  return {
    parent: Number(parent),
    group: Number(group),
    terminal: tty?.startsWith('?') ? undefined : tty,
    foreground: Number(foreground),
    isStopped: state.startsWith('T'),
    argv,
  };
}

export const describeProcess = (pid: number): Described | undefined =>
  ifVisible(() => (IS_LINUX ? describeFromProc : describeFromPs)(pid));

let place: string | undefined;

function here(): string {
  place ??= `${hostname()} ${(IS_LINUX && ifVisible(() => readlinkSync('/proc/self/ns/pid'))) || ''}`;
  return place;
}

export function markOf(pid: number): ProcessMark {
  return { pid, started: IS_LINUX ? ifVisible(() => procStat(pid).started) : undefined, place: here() };
}

/** Nothing if it cannot be told from here. */
export function isRunning(mark: ProcessMark): boolean | undefined {
  if (mark.place !== here()) return undefined;
  if (mark.started) {
    const stat = ifVisible(() => procStat(mark.pid));
    return stat?.started === mark.started && !stat.isZombie;
  }
  try {
    return process.kill(mark.pid, 0);
  } catch (error) {
    return errorCode(error) === 'EPERM';
  }
}

const isShell = (argv: string[] = []) => SHELLS.includes(basename(argv[0] ?? '').replace(/^-/, ''));

/** Whether what is typed at its terminal goes to it or, if it is a shell, to what it runs. */
export function holdsKeys(pid: number): boolean {
  const found = describeProcess(pid);
  return Boolean(found && !found.isStopped && (found.group === found.foreground || isShell(found.argv)));
}

/** The program that gets the keys of a process's terminal. A script that started it may outlive it, and is passed over. */
export function foregroundOf(pid: number): ProcessMark | undefined {
  const { foreground = 0 } = describeProcess(pid) ?? {};
  if (foreground <= 0) return undefined;
  // We are in front only because the shell there has run us.
  if (foreground === describeProcess(process.pid)?.group) return markOf(pid);
  const group =
    ifVisible(() =>
      run('pgrep', ['-g', String(foreground)])
        .trim()
        .split('\n')
        .map(Number),
    ) ?? [];
  return markOf([foreground, ...group].find((each) => !isShell(describeProcess(each)?.argv)) ?? foreground);
}

export type Starter = Described & { mark: ProcessMark };

function findStarter(): Starter | undefined {
  if (process.platform === 'win32') return undefined;
  let pid = process.ppid;
  for (let shells = 0; shells <= MAX_SHELLS; shells++) {
    const found = describeProcess(pid);
    if (!found || !isShell(found.argv)) return found && { ...found, mark: markOf(pid) };
    pid = found.parent;
  }
  return undefined;
}

let starter: [Starter | undefined] | undefined;

/** The program that started this one, shells aside. */
export function startingProcess(): Starter | undefined {
  starter ??= [findStarter()];
  return starter[0];
}

/** That program, if it is called `name`. A wrapper that ends with the hook must not be taken for the host. */
export function processOfHost(name: string): Starter | undefined {
  const found = startingProcess();
  return isCalled(found, name) ? found : undefined;
}

export function isCalled(found: Described | undefined, name: string): boolean {
  // A script's name comes after its interpreter's, and that one's flags.
  const words = found?.argv.filter((word) => !word.startsWith('-')).slice(0, 2) ?? [];
  // A script such as `cli.js` goes by its package's folder.
  const names = words.flatMap((word) => (word.endsWith('.js') ? [word, dirname(word)] : word));
  return names.some((each) => basename(each).toLowerCase().startsWith(name));
}
