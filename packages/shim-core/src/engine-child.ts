// A plugin's engine. Starting Node costs more than a recall does, so one child answers call after call, a line each.
import { type ChildProcess, spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { createInterface } from 'node:readline';
import { commandFor } from './cli-call.js';
import type { EngineBridge, EngineCall, EngineReply } from './engine-protocol.js';
import { asString, parseObject } from './json.js';
import { HOOK_CLI_TIMEOUT_MS } from './lifecycle.js';
import { errorCode } from './private-files.js';
import { BridgeError } from './retry-bridge.js';

/** A host may be left open for days, and need not hold our memory meanwhile. */
const IDLE_MS = 30 * 60_000;
const HAS_GROUPS = process.platform !== 'win32';

/** It never keeps its host running, and ends when its stdin does. */
export class EngineChild implements EngineBridge {
  isOver = false;
  private readonly child: ChildProcess;
  private readonly waiting: ((reply: EngineReply | BridgeError) => void)[] = [];
  private readonly idle = setTimeout(() => this.retire(), IDLE_MS).unref();

  /** The plugin's package has a hook called `engine`. */
  constructor(launcher: string, shim: string, dataDir: string) {
    const [program, args] = commandFor(launcher, [shim, 'engine']);
    const child = spawn(program, args, {
      env: { ...process.env, HIVE_MIND_DATA_DIR: dataDir },
      stdio: ['pipe', 'pipe', 'ignore'],
      windowsHide: true,
      // In a group of its own, Node can be killed with its launcher, and Ctrl-C in the host does not reach it.
      detached: HAS_GROUPS,
    });
    this.child = child
      .on('error', (error) => this.fail('missing', `${launcher} could not be started (${errorCode(error)})`))
      .on('close', (code) => this.fail('crashed', `${launcher} exited with ${code ?? 'a signal'}`));
    child.stdin.on('error', () => {});
    createInterface({ input: child.stdout }).on('line', (line) => {
      const reply = parseObject(line);
      const failure = asString(reply?.failure);
      // A line that is no JSON comes from a wrapper around Node.
      if (reply) this.waiting.shift()?.(failure ? new BridgeError('rejected', failure) : reply);
    });
    // Bun's pipes may lack this.
    for (const handle of [child, child.stdin as Socket, child.stdout as Socket]) handle.unref?.();
  }

  call(call: EngineCall): Promise<EngineReply> {
    this.idle.refresh();
    return new Promise((resolve, reject) => {
      const late = setTimeout(() => {
        this.fail('timeout', `The engine did not answer within ${HOOK_CLI_TIMEOUT_MS} ms`);
        this.kill();
      }, HOOK_CLI_TIMEOUT_MS);
      this.waiting.push((reply) => {
        clearTimeout(late);
        if (reply instanceof BridgeError) reject(reply);
        else resolve(reply);
      });
      this.child.stdin?.write(`${JSON.stringify(call)}\n`);
    });
  }

  /** It still answers the calls that it has. */
  retire(): void {
    this.isOver = true;
    clearTimeout(this.idle);
    this.child.stdin?.end();
  }

  private kill(): void {
    const { pid } = this.child;
    try {
      if (pid) process.kill(HAS_GROUPS ? -pid : pid, 'SIGKILL');
    } catch {
      // It has just ended by itself.
    }
  }

  private fail(...why: ConstructorParameters<typeof BridgeError>): void {
    this.retire();
    for (const settle of this.waiting.splice(0)) settle(new BridgeError(...why));
  }
}
