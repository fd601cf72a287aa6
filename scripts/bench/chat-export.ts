// Imports generated ChatGPT exports while a session's hooks fire. Exits 1 if a target is missed.
import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { cpus } from 'node:os';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { table } from '@hive-mind/kit';
import { builtCommand, Sandbox } from '../testing/sandbox.js';
import { writeChatExport } from './chat-export-file.js';
import type { Played } from './chat-export-session.js';
import { metered, quantile } from './measure.js';
import { NODE, quoted } from './seeded-store.js';
import { against, HARVEST_PEAK_MB } from './targets.js';

const USAGE = 'npm run bench:exports -- [--sizes N,N]    megabytes in each export (100,1000)';
/** The time for each megabyte, as a multiple of the first export's. */
const TIME_PER_MB = 1.3;
/** A hook may wait 250 ms for the lock and drain for 400. This is on top of an idle hook's time. */
const HOOK_DELAY_MS = 650;
const SESSION = fileURLToPath(new URL('chat-export-session.ts', import.meta.url));

function readSizes(): number[] {
  try {
    const { sizes } = parseArgs({ options: { sizes: { type: 'string', default: '100,1000' } } }).values;
    if (!/^[1-9]\d*(?:,[1-9]\d*)*$/.test(sizes)) throw new Error(`"${sizes}" is not a list of sizes.`);
    return sizes.split(',').map(Number);
  } catch (error) {
    console.error(`${(error as Error).message}\n${USAGE}`);
    return process.exit(2);
  }
}

async function heardFrom<Message>(child: ChildProcess): Promise<Message> {
  const [message] = await Promise.race([once(child, 'message'), once(child, 'disconnect')]);
  if (!message) throw new Error('The session ended early.');
  return message;
}

async function importWithHooks(box: Sandbox, megabytes: number) {
  const file = box.path('conversations.json');
  const messages = writeChatExport(file, megabytes * 1e6);
  const installed = box.command('hive-mind', ['install', 'claude-code']);
  if (installed.code !== 0) throw new Error(installed.stderr);

  const cwd = box.repo('shop');
  // From another folder, tsx would not find the packages' sources.
  const env = {
    ...box.env,
    TSX_TSCONFIG_PATH: fileURLToPath(new URL('../../tsconfig.json', import.meta.url)),
  };
  const session = fork(SESSION, { cwd, env });
  try {
    await heardFrom(session);
    const harvest = metered(
      box,
      `${NODE} ${quoted(builtCommand('hive-mind-cli'))} harvest ${quoted(file)} --json`,
      {},
    );
    session.send('stop');
    const played = await heardFrom<Played>(session);
    const { added } = harvest.ran.json;
    if (added !== messages) throw new Error(`The store took ${added} of ${messages} messages.`);
    const captured = box.cli(['export', '--project', cwd]).stdout.split('\n').length - 1;
    return { ...harvest, ...played, megabytes, messages, lost: 2 * played.turns - captured };
  } finally {
    session.kill();
  }
}

const sizes = readSizes();
console.log(`Node ${process.versions.node}, ${cpus().length} x ${cpus()[0]?.model}`);
const runs: Awaited<ReturnType<typeof importWithHooks>>[] = [];
for (const megabytes of sizes) {
  const box = new Sandbox();
  try {
    runs.push(await importWithHooks(box, megabytes));
  } finally {
    box.remove();
  }
}

type Run = (typeof runs)[number];
const pace = ({ ms, megabytes }: Run) => ms / megabytes;
const FIGURES: Record<string, (run: Run) => string | number> = {
  'export MB': ({ megabytes }) => megabytes,
  messages: ({ messages }) => messages.toLocaleString('en'),
  seconds: ({ ms }) => (ms / 1000).toFixed(1),
  'CPU seconds': ({ cpuSeconds }) => against(cpuSeconds, undefined, 1),
  'time per MB, x first (target)': (run) => against(pace(run) / pace(runs[0] ?? run), TIME_PER_MB, 2),
  'peak MB (target)': ({ peakMb }) => against(peakMb, HARVEST_PEAK_MB, 0),
  'hooks fired meanwhile': ({ busy }) => busy.length,
  'median hook ms, idle': ({ idle }) => quantile(idle, 0.5).toFixed(0),
  'median hook ms, meanwhile': ({ busy }) => quantile(busy, 0.5).toFixed(0),
  'longest delay ms (target)': ({ idle, busy }) =>
    against(Math.max(...busy) - quantile(idle, 0.5), HOOK_DELAY_MS, 0),
  "hooks' messages lost or doubled (target)": ({ lost }) => against(Math.abs(lost), 0, 0),
};
console.log(table(Object.entries(FIGURES).map(([name, of]) => [name, ...runs.map(of)])).join('\n'));
