import { existsSync } from 'node:fs';
import { dataPath } from './data-dir.js';
import { asArray, asRecord, asString, type JsonObject, parseObject } from './json.js';
import { errorCode } from './private-files.js';
import { BridgeError } from './retry-bridge.js';
import { runProcess } from './run-process.js';

export interface CliTarget {
  cliPath: string;
  dataDir: string;
  timeoutMs: number;
}

/** Wrong usage, not executable and not found: trying again changes none of them. */
const HOPELESS_EXIT_CODES = [2, 126, 127];

export function launcherPath(dataDir: string, name: string): string {
  return dataPath(dataDir, 'bin', process.platform === 'win32' ? `${name}.cjs` : name);
}

/** The CLI that install put in the data folder, else the one on PATH. */
export function defaultCliPath(dataDir: string): string {
  const installed = launcherPath(dataDir, 'hive-mind-cli');
  return existsSync(installed) ? installed : 'hive-mind-cli';
}

const isScript = (path: string) => /\.[cm]?js$/.test(path);

/** Under Bun, `execPath` is the host itself. */
export const commandFor = (path: string, args: string[]): [program: string, args: string[]] =>
  isScript(path) ? [process.versions.bun ? 'node' : process.execPath, [path, ...args]] : [path, args];

/** JSON in, JSON out. The input goes over stdin: any user of the machine can read a command line. */
async function callProgram(target: CliTarget, args: string[], input: object): Promise<JsonObject> {
  const { cliPath, dataDir, timeoutMs } = target;
  const missing = (why?: string) => new BridgeError('missing', `${cliPath} could not be started (${why})`);
  if (isScript(cliPath) && !existsSync(cliPath)) throw missing('ENOENT');

  const { code, stdout, stderr, timedOut } = await runProcess(...commandFor(cliPath, args), {
    input: JSON.stringify(input),
    timeoutMs,
    env: { ...process.env, HIVE_MIND_DATA_DIR: dataDir },
  }).catch((error: unknown) => {
    throw missing(errorCode(error));
  });

  if (timedOut) throw new BridgeError('timeout', `${cliPath} did not answer within ${timeoutMs} ms`);
  if (code !== 0) {
    const failure = HOPELESS_EXIT_CODES.includes(code ?? 0) ? 'rejected' : 'crashed';
    throw new BridgeError(failure, `${cliPath} exited with ${code ?? 'a signal'}`, stderr.trim().slice(-500));
  }
  const answer = parseObject(stdout);
  if (!answer) throw new BridgeError('rejected', `${cliPath} did not answer in JSON`);
  return answer;
}

/** One `mcp call`. */
export async function callCliTool(target: CliTarget, tool: string, args: object): Promise<unknown> {
  const envelope = await callProgram(target, ['mcp', 'call', tool, '--args', '-', '--json'], args);
  const text = asString(asRecord(asArray(envelope.content)[0]).text) ?? '';
  if (envelope.ok !== true || envelope.isError) {
    throw new BridgeError(
      envelope.retryable ? 'busy' : 'rejected',
      asString(envelope.cause) ?? `${tool} failed`,
      asString(envelope.error) ?? text,
    );
  }
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** The script in `bin/` that starts a hook: `hive-mind-hook <host> <script>`. */
export const HOOK_LAUNCHER = 'hive-mind-hook';
