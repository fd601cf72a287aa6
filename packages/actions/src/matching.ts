// Whether an action is one that a trigger names.
import { existsSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { UserError } from '@hive-mind/core';
import { type Action, expandHome, realPath, redact, type Trigger } from '@hive-mind/shim-core/internal';
import picomatch from 'picomatch';
import { isOneCommand, programOf, readShell, type ShellLine } from './shell.js';

const MAX_PATTERN_CHARS = 200;
/** The options of common programs that may stand, with a value, before a subcommand. */
const TAKES_A_VALUE =
  /^-[CcFfHnpw]$|^--(?:prefix|loglevel|registry|filter|dir|directory|cwd|workspace|git-dir|work-tree|context|namespace|profile|region|project|file|config)$/;

/** Where an action happens. */
export interface Scene {
  cwd: string;
  /** The top of the working tree. */
  checkout?: string;
  /** For a file in another working tree of the same project: the top of that one. */
  checkoutOf?(file: string): string | undefined;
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
  for (let start = 0; !begins(pattern, words.slice(start)); start++)
    if (
      start >= words.length ||
      !(words[start]?.startsWith('-') || TAKES_A_VALUE.test(words[start - 1] ?? ''))
    )
      return false;
  return true;
}

const slashed = (path: string) => path.replaceAll(sep, '/');
const globOf = (path: string) => slashed(expandHome(path)).replace(/(?<=.)\/+$/, '');

/** As in `.gitignore`: a name with no slash matches at any depth, one with a slash from the top, and a folder covers all below it. */
function matcherOf(path: string): (file: string) => boolean {
  // Brackets and parentheses are letters here, since web frameworks name folders with them.
  const glob = globOf(path).replace(/[()[\]]/g, '\\$&');
  const anchored = glob.includes('/') ? [glob, glob.replace(/^\.?\//, '')] : [`**/${glob}`];
  return picomatch(
    anchored.flatMap((each) => [each, `${each}/**`]),
    { dot: true, nonegate: true, nocase: process.platform !== 'linux' },
  );
}

/** A file that is about to be made has no real path yet, but a folder above it has. */
const realPathToBe = (path: string): string =>
  existsSync(path) || dirname(path) === path
    ? realPath(path)
    : join(realPathToBe(dirname(path)), basename(path));

function isUnder(path: string, file: string, { cwd, checkout = cwd, checkoutOf }: Scene): boolean {
  const matches = matcherOf(path);
  const whole = resolve(cwd, expandHome(file));
  return [whole, realPathToBe(whole)].some((each) => {
    if (isAbsolute(globOf(path)) && matches(slashed(each))) return true;
    const inside = slashed(relative(checkoutOf?.(each) ?? checkout, each));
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
          .replace(/^\.\/|\{.*/g, '')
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
