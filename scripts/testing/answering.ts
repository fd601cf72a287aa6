import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { builtCommand, type Sandbox, which } from './sandbox.js';

/** util-linux's `script` gives a command a terminal. */
export const SCRIPT = process.platform === 'linux' ? which('script') : undefined;

/** Runs `hive-mind` in a terminal, and types each answer once its question has appeared. */
export async function answering(box: Sandbox, args: string, answers: string[], cwd = box.home) {
  const line = `node '${builtCommand('hive-mind')}' ${args}`;
  const child = spawn(SCRIPT ?? '', ['-qec', line, '/dev/null'], { env: box.env, cwd });
  const unanswered = [...answers];
  let screen = '';
  child.stdout.on('data', (chunk) => {
    screen += chunk;
    if (screen.split(/\[y\/n\]|\[q\]uit/i).length - 1 > answers.length - unanswered.length)
      child.stdin.write(`${unanswered.shift()}\n`);
  });
  const [code] = await once(child, 'exit');
  return { code, screen, unanswered };
}
