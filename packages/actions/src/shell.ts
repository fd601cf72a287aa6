// What a command line runs, and which files it writes. It is read, and never expanded, so a variable hides what it holds.
import { isAbsolute, join } from 'node:path';
import { type Command, parse, type Redirect, type Subshell } from 'unbash';

/** Each runs the command that follows it. These options of its own take a value. */
const WRAPPERS: Record<string, string[]> = {
  sudo: ['-u', '-g', '-C', '-D', '-h', '-p', '-U', '--user', '--group'],
  doas: ['-u'],
  env: ['-u', '-C', '--unset', '--chdir'],
  timeout: ['-s', '-k', '--signal', '--kill-after'],
  nice: ['-n'],
  xargs: ['-I', '-n', '-P', '-L', '-d', '-a', '-s', '-E'],
  ...Object.fromEntries(
    [
      'time',
      'nohup',
      'exec',
      'command',
      'stdbuf',
      'setsid',
      'caffeinate',
      'npx',
      'bunx',
      'pnpx',
      'corepack',
    ].map((name) => [name, []]),
  ),
};
const SHELLS = ['sh', 'bash', 'zsh', 'dash', 'ksh'];
const MAX_DEPTH = 5;
const WRITING = ['>', '>>', '>|', '&>', '&>>'];

export interface ShellLine {
  /** The words of each command, quotes undone. A wrapped one is there with its wrapper, and without. */
  commands: string[][];
  written: string[];
}

export const programOf = (word = ''): string => word.replace(/^.*\/|\.(?:exe|cmd)$/g, '');

/** The parser works some fields out only when they are asked for, which its JSON does. */
function nodesOf(source: string): (Command | Redirect | Subshell)[] {
  const found: (Command | Redirect | Subshell)[] = [];
  JSON.stringify(parse(source), (_, node) => {
    if (['Command', 'Redirect', 'Subshell'].includes(node?.type)) found.push(node);
    return node;
  });
  return found;
}

const wordsOf = ({ name, suffix }: Command): string[] =>
  [name, ...suffix].flatMap((part) => (part?.type === 'Word' ? part.value : []));

function unwrapped([name, ...rest]: string[]): string[] | undefined {
  const program = programOf(name);
  const valued = Object.hasOwn(WRAPPERS, program) ? WRAPPERS[program] : undefined;
  // `command -v npm` only asks where it is.
  if (!valued || (program === 'command' && /^-v$/i.test(rest[0] ?? ''))) return undefined;
  const isOwn = (word: string, at: number) =>
    /^-|^\w+=|^[\d.]+[smhd]?$/.test(word) || valued.includes(rest[at - 1] ?? '');
  const start = rest.findIndex((word, at) => !isOwn(word, at));
  return start === -1 ? undefined : rest.slice(start);
}

/** As in `bash -c '…'` and `eval`. */
function scriptIn([name, ...rest]: string[]): string | undefined {
  if (name === 'eval') return rest.join(' ');
  const flag = SHELLS.includes(programOf(name))
    ? rest.findIndex((word) => /^-[a-z]*c[a-z]*$/.test(word))
    : -1;
  return flag === -1 ? undefined : rest[flag + 1];
}

/** The usual ways of changing a file from a shell. */
function filesChangedBy([name, ...rest]: string[]): string[] {
  const program = programOf(name);
  const operands = rest.filter((word) => word && !word.startsWith('-'));
  if (['tee', 'rm', 'mv', 'touch', 'truncate'].includes(program)) return operands;
  if (program === 'cp') return operands.slice(-1);
  const isInPlace =
    ['sed', 'perl'].includes(program) && rest.some((word) => /^-[a-zE]*i|^--in-place/.test(word));
  if (!isInPlace) return [];
  const isScript = (at: number) => /^-[a-z]*e$|^-f$/.test(rest[at - 1] ?? '');
  const files = rest.filter((word, at) => operands.includes(word) && !isScript(at));
  return files.length < operands.length ? files : files.slice(1);
}

const NAMES_THE_PROJECT =
  /^(?:\$\{?\w*(?:PWD|PROJECT|REPO|ROOT|WORKSPACE)\w*\}?|(?:\$\(|`)(?:pwd|git rev-parse .*)[)`])$/i;

const isInUnknownFolder = (path: string) =>
  /^[$`]/.test(path) && !NAMES_THE_PROJECT.test(path.split('/')[0] ?? '');

const pathFrom = (folder: string, path: string): string =>
  isAbsolute(path) || /^[~$`]/.test(path) ? path : join(folder, path);

export function readShell(source: string, depth = 0): ShellLine {
  const line: ShellLine = { commands: [], written: [] };
  let [folder, before] = ['.', '.'];
  let subshell: { end: number; folder: string } | undefined;
  const write = (files: string[]) =>
    line.written.push(
      ...files.map((file) => pathFrom(folder, file)).filter((path) => !isInUnknownFolder(path)),
    );
  const enter = (path = '~') => {
    [before, folder] = [
      folder,
      path === '-' ? before : NAMES_THE_PROJECT.test(path) ? '.' : pathFrom(folder, path),
    ];
  };
  for (const node of depth < MAX_DEPTH ? nodesOf(source) : []) {
    if (subshell && node.pos >= subshell.end) [folder, subshell] = [subshell.folder, undefined];
    if (node.type === 'Subshell') {
      subshell ??= { end: node.end, folder };
      continue;
    }
    if (node.type === 'Redirect') {
      if (WRITING.includes(node.operator) && node.target) write([node.target.value]);
      continue;
    }
    for (let words: string[] | undefined = wordsOf(node); words?.length; words = unwrapped(words)) {
      const script = scriptIn(words);
      const inner = script ? readShell(script, depth + 1) : undefined;
      line.commands.push(words, ...(inner?.commands ?? []));
      write([...filesChangedBy(words), ...(inner?.written ?? [])]);
      if (words[0] === 'cd' || words[0] === 'pushd') enter(words.slice(1).find((word) => !/^-./.test(word)));
      else if (words[0] === 'popd') enter('-');
    }
  }
  return line;
}

export function isOneCommand(source: string): boolean {
  const [node, ...others] = nodesOf(source);
  return (
    node?.type === 'Command' && node.name !== undefined && node.prefix.length === 0 && others.length === 0
  );
}
