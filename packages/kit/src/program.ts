import { appendFileSync, existsSync } from 'node:fs';
import {
  dataPath,
  describeError,
  makePrivateDir,
  PRIVATE_FILE_MODE,
  resolveDataDir,
  rotateLog,
} from '@hive-mind/shim-core/internal';
import { Command, CommanderError, type CommandOptions } from 'commander';
import { UsageError } from './arguments.js';
import { tell } from './terminal.js';
import { VERSION } from './version.js';

export interface CommonOptions {
  json?: boolean;
}

/** Errors whose message is all that the user needs. Any other is a bug of ours. */
const EXPECTED_ERRORS = ['UserError', 'UsageError', 'StoreError', 'SettingsError'];

export function isExpected(error: unknown): error is Error {
  return error instanceof Error && (EXPECTED_ERRORS.includes(error.name) || 'syscall' in error);
}

export function createProgram(name: string, description: string): Command {
  return new Command(name)
    .description(description)
    .version(VERSION)
    .exitOverride()
    .showHelpAfterError(`Run \`${name} help\` for usage.`)
    .hook('preAction', (_, action) => {
      const { dataDir } = action.opts();
      if (dataDir) process.env.HIVE_MIND_DATA_DIR = dataDir;
    });
}

/** A subcommand with the options that they all take. */
export function command(
  parent: Command,
  usage: string,
  description: string,
  options?: CommandOptions,
): Command {
  return parent
    .command(usage, options)
    .description(description)
    .option('--json', 'print the result as JSON')
    .option('--data-dir <folder>', 'use this data folder');
}

/** Runs the command line. This is the one place where an error becomes an exit code. */
export async function runProgram(program: Command): Promise<void> {
  // Whoever reads our output may have seen enough, as `head` does.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => process.exit(error.code === 'EPIPE' ? 0 : 1));
  let ran: string | undefined;
  program.hook('preAction', (_, action) => {
    ran = action.name();
  });
  let failure: unknown;
  try {
    await program.parseAsync();
  } catch (error) {
    failure = error;
    process.exitCode = explain(program.name(), error);
  }
  // A shim logs its own calls, and its user is waiting.
  if (ran && (ran !== 'call' || failure)) await log(ran, failure);
}

function explain(name: string, error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  if (isExpected(error)) {
    tell(`${name}: ${error.message}`);
    return error instanceof UsageError ? 2 : 1;
  }
  const versions = `${name} ${VERSION}, Node ${process.versions.node}, ${process.platform}-${process.arch}`;
  tell(
    `This is a bug. Please report it with these lines.\n${versions}\n${error instanceof Error ? error.stack : error}`,
  );
  return 1;
}

/** The command's name, never its arguments. A command that has made no data folder leaves none for a log. */
async function log(ran: string, failure: unknown): Promise<void> {
  const dataDir = resolveDataDir();
  if (!existsSync(dataPath(dataDir, 'store'))) return;
  try {
    const { default: pino } = await import('pino');
    makePrivateDir(dataPath(dataDir, 'logs'));
    // The file is not kept open: a server lives on after this, and Windows could not rotate or delete it.
    const write = (line: string) =>
      appendFileSync(rotateLog(dataDir, 'cli'), line, { mode: PRIVATE_FILE_MODE });
    const logger = pino({ name: 'cli' }, { write });
    const fields = { command: ran, ms: Math.round(performance.now()) };
    if (failure) logger.error(fields, describeError(failure));
    else logger.info(fields, 'ran');
  } catch {
    // The command's result stands, whether or not it can be logged.
  }
}
