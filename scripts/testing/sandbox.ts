import { execFileSync, spawnSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join, relative, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

export const REPO = fileURLToPath(new URL('../..', import.meta.url));
export const IS_WINDOWS = process.platform === 'win32';

/** The environment that we were started with. Only for reaching a package registry. */
export const OUTER_ENV: NodeJS.ProcessEnv = { ...process.env };
const OUTER_TMP = realpathSync.native(tmpdir());

export function which(program: string): string | undefined {
  return (process.platform === 'win32' ? (OUTER_ENV.Path ?? OUTER_ENV.PATH) : OUTER_ENV.PATH)
    ?.split(delimiter)
    .map((dir) => join(dir, IS_WINDOWS ? `${program}.exe` : program))
    .find(existsSync);
}

/** The interpreter itself: what is on PATH may be a version manager's shim, which needs the outer environment. */
export const PYTHON: string | undefined =
  spawnSync('python3', ['-S', '-c', 'import sys; print(sys.executable)'], {
    encoding: 'utf8',
  }).stdout?.trim() || undefined;

/** All that a sandbox has on its PATH, beside Node. */
const TOOLS = ['git', 'sh', 'bash', 'sleep', 'cat'].flatMap((name) => which(name) ?? []).concat(PYTHON ?? []);

export interface RunOptions {
  cwd?: string;
  input?: string | Buffer;
  env?: Record<string, string | undefined>;
  shell?: boolean;
}

export interface Ran {
  code: number | null;
  stdout: string;
  stderr: string;
  // biome-ignore lint/suspicious/noExplicitAny: tests reach into whatever a command printed
  readonly json: any;
}

/** A throwaway home with a clean environment. */
export class Sandbox {
  readonly root = mkdtempSync(join(OUTER_TMP, 'hive-test-'));
  readonly bin = join(this.root, 'bin');
  readonly home: string;
  readonly dataDir: string;
  readonly env: Record<string, string | undefined>;

  constructor(homeName = 'home') {
    this.home = join(this.root, homeName);
    this.dataDir = join(this.home, '.hive-mind');
    const tmp = join(this.root, 'tmp');
    for (const dir of [this.home, this.bin, tmp]) mkdirSync(dir, { recursive: true });
    const programs = [process.execPath, ...TOOLS];
    if (!IS_WINDOWS)
      for (const path of programs) symlinkSync(path, join(this.bin, path.split('/').at(-1) ?? ''));
    const { SystemRoot, ComSpec, PATHEXT } = OUTER_ENV;
    this.env = {
      HOME: this.home,
      TMPDIR: tmp,
      TMUX_TMPDIR: tmp,
      TZ: 'UTC',
      GIT_CONFIG_NOSYSTEM: '1',
      PATH: [this.bin, ...(IS_WINDOWS ? programs.map(dirname) : [])].join(delimiter),
      ...(IS_WINDOWS && {
        USERPROFILE: this.home,
        APPDATA: join(this.home, 'AppData'),
        TEMP: tmp,
        SystemRoot,
        ComSpec,
        PATHEXT,
      }),
    };
  }

  path(...parts: string[]): string {
    return resolve(this.home, ...parts);
  }

  write(path: string, content: string | Buffer, mode?: number): string {
    mkdirSync(dirname(this.path(path)), { recursive: true });
    writeFileSync(this.path(path), content, { mode });
    return this.path(path);
  }

  read(path: string): string {
    return readFileSync(this.path(path), 'utf8');
  }

  folder(path: string): string {
    mkdirSync(this.path(path), { recursive: true });
    return this.path(path);
  }

  git(cwd: string, ...args: string[]): void {
    execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], {
      cwd,
      env: this.env,
      stdio: 'pipe',
    });
  }

  repo(path: string, remote?: string): string {
    const dir = this.folder(path);
    this.git(dir, 'init', '--quiet', '--initial-branch=main');
    if (remote) this.git(dir, 'remote', 'add', 'origin', remote);
    return dir;
  }

  /** Puts a program on PATH that only prints its version. */
  fakeProgram(name: string, output: string): void {
    if (IS_WINDOWS) this.write(join(this.bin, `${name}.cmd`), `@echo ${output}\r\n`);
    else this.write(join(this.bin, name), `#!/bin/sh\necho '${output}'\n`, 0o755);
  }

  settings(settings: object): void {
    this.write(join(this.dataDir, 'config.json'), JSON.stringify(settings));
  }

  run(command: string, args: string[], { env, cwd = this.home, input = '', shell }: RunOptions = {}): Ran {
    const options = { cwd, input, shell, env: { ...this.env, ...env }, maxBuffer: 2 ** 30 };
    const { status, stdout, stderr, error } = spawnSync(command, args, { ...options, encoding: 'utf8' });
    // A program may exit without reading its input.
    if (error && (error as NodeJS.ErrnoException).code !== 'EPIPE') throw error;
    const ran = { code: status, stdout, stderr };
    return Object.defineProperty(ran, 'json', {
      get: () => JSON.parse(stdout || `"no output; stderr: ${stderr}`),
    }) as Ran;
  }

  /** Runs one of our built commands. */
  command(name: string, args: string[], options?: RunOptions): Ran {
    return this.run(process.execPath, [builtCommand(name), ...args], options);
  }

  cli(args: string[], options?: RunOptions): Ran {
    return this.command('hive-mind-cli', args, options);
  }

  /** Every stored frame, by way of `export`. */
  // biome-ignore lint/suspicious/noExplicitAny: as `Ran.json`
  frames(): any[] {
    const { code, stdout, stderr } = this.cli(['export']);
    if (code !== 0) throw new Error(`export failed: ${stderr}`);
    return stdout.split('\n').flatMap((line) => (line ? [JSON.parse(line)] : []));
  }

  /** Every file below a folder, relative to it. */
  files(dir = this.home): string[] {
    if (!existsSync(dir)) return [];
    return readdirSync(dir, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => relative(dir, join(entry.parentPath, entry.name)))
      .sort();
  }

  /** The files of ours, code aside, whose bytes hold `text` in any case. */
  filesHolding(text: string, dir = this.dataDir): string[] {
    const needle = Buffer.from(text.toLowerCase()).toString('latin1').toLowerCase();
    return this.files(dir).filter(
      (file) =>
        !file.startsWith('runtime') && readFileSync(join(dir, file), 'latin1').toLowerCase().includes(needle),
    );
  }

  /** A host that has been hung up on may write for a moment more. */
  remove(tries = 10): void {
    try {
      rmSync(this.root, { recursive: true, force: true, maxRetries: 3 });
    } catch (error) {
      if (tries === 1) throw error;
      this.remove(tries - 1);
    }
  }
}

export function builtCommand(name: string): string {
  const owner = { 'hive-mind-cli': 'cli', 'hive-mind': 'setup' }[name] ?? name;
  return join(REPO, 'packages', owner, 'dist', `${name}.cjs`);
}
