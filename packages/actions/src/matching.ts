// Whether an action is one that a trigger names.
import { isAbsolute, relative, resolve, sep } from 'node:path';
import { UserError } from '@hive-mind/core';
import { type Action, expandHome, realPath, redact, type Trigger } from '@hive-mind/shim-core/internal';
import picomatch from 'picomatch';
import { isOneCommand, programOf, readShell, type ShellLine } from './shell.js';

const MAX_PATTERN_CHARS = 200;

/** Where an action happens. */
export interface Scene {
  cwd: string;
  /** The top of the working tree. */
  checkout?: string;
}

const patternOf = (command: string): string[] => readShell(command).commands[0] ?? [];

/** A `*` within a word stands for any letters. */
function isWord(wanted: string, word: string | undefined): boolean {
  if (word === undefined || !wanted.includes('*')) return wanted === word;
  return new RegExp(`^${wanted.replace(/[^\w*]/g, '\\$&').replaceAll('*', '.*')}$`, 's').test(word);
}

/** Whether the words begin as the pattern does. */
function begins(pattern: string[], words: string[]): boolean {
  let places = [0];
  for (const wanted of pattern) {
    const [first] = places;
    if (first === undefined) return false;
    places =
      wanted === '*'
        ? Array.from({ length: words.length - first + 1 }, (_, at) => first + at)
        : places.filter((at) => isWord(wanted, words[at])).map((at) => at + 1);
  }
  return places.length > 0;
}

/** A program's own options may come before its subcommand, as in `git -C web commit`. */
function runs([program = '', ...pattern]: string[], [name, ...words]: string[]): boolean {
  if (!isWord(programOf(program), programOf(name))) return false;
  const isOption = (at: number) => words[at]?.startsWith('-') ?? false;
  for (let start = 0; !begins(pattern, words.slice(start)); start++)
    if (
      start >= words.length ||
      !(isOption(start) || (isOption(start - 1) && !words[start - 1]?.includes('=')))
    )
      return false;
  return true;
}

const slashed = (path: string) => path.replaceAll(sep, '/');
const globOf = (path: string) => slashed(expandHome(path)).replace(/^\.\/|(?<=.)\/+$/g, '');

/** As in `.gitignore`: a name with no slash matches at any depth, and a folder covers all below it. */
function isUnder(path: string, file: string, { cwd, checkout = cwd }: Scene): boolean {
  const glob = globOf(path);
  const anchored = glob.includes('/') ? glob : `**/${glob}`;
  const matches = picomatch([anchored, `${anchored}/**`], {
    dot: true,
    nonegate: true,
    nocase: process.platform !== 'linux',
  });
  const whole = resolve(cwd, expandHome(file));
  return [whole, realPath(whole)].some((each) => {
    if (isAbsolute(glob)) return matches(slashed(each));
    const inside = slashed(relative(checkout, each));
    return !inside.startsWith('../') && !isAbsolute(inside) && matches(inside);
  });
}

/** Gives a test of triggers against one action, whose command is parsed once at most. */
export function matcherFor(
  { command = '', files = [] }: Action,
  scene: Scene,
): (trigger: Trigger) => boolean {
  let line: ShellLine | undefined;
  return ({ command: words, path }) => {
    line ??= readShell(command);
    const pattern = words && patternOf(words);
    if (pattern && line.commands.some((each) => runs(pattern, each))) return true;
    return path !== undefined && [...files, ...line.written].some((file) => isUnder(path, file, scene));
  };
}

/** See `ListedTrigger`. A path's are its folders and names one by one, since a command may give it from another folder. */
export function needlesOf({ command, path }: Trigger): string[][] {
  const [program, ...words] = command ? patternOf(command) : [];
  const ofCommand =
    program === undefined ? [] : [[programOf(program), ...words].flatMap((word) => word.split(/[*"'\\]/))];
  const ofPath = path
    ? [
        globOf(path)
          .replace(/[[{(].*/, '')
          .split(/[*?/!@+\\]/),
      ]
    : [];
  return [...ofCommand, ...ofPath].map((needles) =>
    needles.filter(Boolean).map((needle) => needle.toLowerCase()),
  );
}

/** Refuses what could never match as its writer means it to. */
export function checkTrigger({ command, path }: Trigger): void {
  const given = [command, path].filter((pattern) => pattern !== undefined);
  if (given.length === 0) throw new UserError('A trigger needs a command, a path, or both.');
  for (const pattern of given) {
    if (pattern.length > MAX_PATTERN_CHARS || /[\n\r]/.test(pattern))
      throw new UserError(`A trigger is one line of up to ${MAX_PATTERN_CHARS} characters.`);
    if (redact(pattern) !== pattern.trim())
      throw new UserError(
        'That trigger holds what looks like a secret, which would not be stored. Put * in its place.',
      );
  }
  if (command !== undefined && (!isOneCommand(command) || /^\*/.test(command.trim())))
    throw new UserError(
      'A command trigger is one program and its words, with no pipe, redirection or variable before it, as in "git push * --force".',
    );
  if (path !== undefined && /^(?:!|\.\.\/|\s*$)/.test(path))
    throw new UserError('A path trigger is a glob from the top of the checkout, as in "src/generated/**".');
}
