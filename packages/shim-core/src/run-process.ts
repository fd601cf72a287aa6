import type { Env } from './data-dir.js';

export interface RunOptions {
  input?: string;
  timeoutMs: number;
  env?: Env;
  cwd?: string;
  shell?: boolean;
  /** Ends it as its deadline would. */
  signal?: AbortSignal;
}

export interface RunResult {
  /** Null when a signal ended the process. */
  code: number | null;
  stdout: string;
  stderr: string;
  timedOut: boolean;
}

/** Runs a program to its end or its deadline, and leaves none of its processes behind. Rejects if it cannot start. */
export async function runProcess(command: string, args: string[], options: RunOptions): Promise<RunResult> {
  // Loaded late: it costs 4 ms, and most hooks never start a process.
  const { spawn } = await import('node:child_process');
  const { input = '', timeoutMs, signal, ...spawnOptions } = options;
  // In a group of its own, a wrapper script and its children can be ended together.
  const grouped = process.platform !== 'win32';
  const child = spawn(command, args, { ...spawnOptions, detached: grouped, windowsHide: true });
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr'] as const) {
    child[stream].setEncoding('utf8').on('data', (text: string) => {
      output[stream] += text;
    });
  }
  // A child that exits without reading is judged by its exit code, not by our broken pipe.
  child.stdin.on('error', () => {}).end(input);

  return new Promise((resolve, reject) => {
    let timedOut = false;
    const end = () => {
      timedOut = true;
      try {
        process.kill(grouped ? -Number(child.pid) : Number(child.pid), 'SIGKILL');
      } catch {
        // It ended by itself just now.
      }
      child.stdout.destroy();
      child.stderr.destroy();
    };
    const timer = setTimeout(end, timeoutMs);
    if (signal?.aborted) end();
    signal?.addEventListener('abort', end);
    child.on('error', (error) => {
      clearTimeout(timer);
      reject(error);
    });
    child.on('close', (code) => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', end);
      resolve({ code, ...output, timedOut });
    });
  });
}
