// What a command line runs, and which files it writes. It is read, and never expanded, so a variable hides what it holds.
import { type Command, parse, type Redirect } from 'unbash';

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
function nodesOf(source: string): (Command | Redirect)[] {
  const found: (Command | Redirect)[] = [];
  JSON.stringify(parse(source), (_, node) => {
    if (node?.type === 'Command' || node?.type === 'Redirect') found.push(node);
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
  const operands = rest.filter((word) => !word.startsWith('-'));
  if (['tee', 'rm', 'mv', 'touch', 'truncate'].includes(program)) return operands;
  if (program === 'cp') return operands.slice(-1);
  const isInPlace =
    ['sed', 'perl'].includes(program) && rest.some((word) => /^-[a-zE]*i|^--in-place/.test(word));
  return isInPlace ? operands.slice(1) : [];
}

export function readShell(source: string, depth = 0): ShellLine {
  const line: ShellLine = { commands: [], written: [] };
  for (const node of depth < MAX_DEPTH ? nodesOf(source) : []) {
    if (node.type === 'Redirect') {
      if (WRITING.includes(node.operator) && node.target) line.written.push(node.target.value);
      continue;
    }
    for (let words: string[] | undefined = wordsOf(node); words?.length; words = unwrapped(words)) {
      const script = scriptIn(words);
      const inner = script ? readShell(script, depth + 1) : undefined;
      line.commands.push(words, ...(inner?.commands ?? []));
      line.written.push(...filesChangedBy(words), ...(inner?.written ?? []));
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
