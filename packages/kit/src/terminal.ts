import { createInterface } from 'node:readline/promises';
import { oneLine } from '@hive-mind/shim-core/internal';

/** Results go to stdout. */
export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

/** Progress, warnings and questions go to stderr. */
export function tell(text: string): void {
  process.stderr.write(`${text}\n`);
}

export function report<Result>(
  { json }: { json?: boolean },
  result: Result,
  forPeople: (result: Result) => string | string[],
): void {
  print(json ? JSON.stringify(result, null, 2) : [forPeople(result)].flat().join('\n'));
}

export const hasTerminal = (): boolean => Boolean(process.stdin.isTTY && process.stderr.isTTY);

/** Gives nothing without a terminal, or at Ctrl-C. `draft` is typed already, for the user to edit. */
export async function ask(question: string, draft = ''): Promise<string | undefined> {
  if (!hasTerminal()) return undefined;
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const ended = new Promise<undefined>((resolve) => terminal.once('close', () => resolve(undefined)));
  const asked = terminal.question(`${question} `).catch(() => undefined);
  terminal.write(oneLine(draft).replace(/\p{Cc}/gu, ''));
  const answer = await Promise.race([asked, ended]);
  terminal.close();
  return answer?.trim();
}

export async function confirm(question: string, { byDefault = false } = {}): Promise<boolean> {
  const answer = await ask(`${question} ${byDefault ? '[Y/n]' : '[y/N]'}`);
  return answer === '' ? byDefault : /^y(?:es)?$/i.test(answer ?? '');
}

const BAR_WIDTH = 30;

/** Runs `work` under a bar, which is drawn only on a terminal. It may learn the total as it goes. */
export async function withProgress<Result>(
  label: string,
  total: number,
  work: (advance: (amount: number, total?: number) => void) => Promise<Result>,
): Promise<Result> {
  if (!process.stderr.isTTY) return work(() => {});
  let done = 0;
  let shown = -1;
  try {
    return await work((amount, outOf = total) => {
      done += amount;
      const percent = Math.min(100, Math.floor((100 * done) / Math.max(1, outOf)));
      if (percent === shown) return;
      shown = percent;
      process.stderr.write(
        `\r${label} [${'#'.repeat((percent * BAR_WIDTH) / 100).padEnd(BAR_WIDTH, '-')}] ${percent}%`,
      );
    });
  } finally {
    if (shown >= 0) process.stderr.write('\n');
  }
}
