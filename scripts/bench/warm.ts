// Times a prompt on the warm path, at the MCP client, beside the cold hook. Exits 1 if a median is over the target.
import { exec } from 'node:child_process';
import { existsSync } from 'node:fs';
import { cpus } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { parseArgs, promisify } from 'node:util';
import { PROMPT_TOOL } from '@hive-mind/claude-code-hooks';
import { ourHooks, readSite } from '@hive-mind/installer';
import { table } from '@hive-mind/kit';
import { FENCE_OPEN } from '@hive-mind/shim-core/internal';
import { host } from '../../packages/claude-code-hooks/src/host.js';
import { startClient } from '../../packages/mcp-server/bench/client.js';
import { Sandbox } from '../testing/sandbox.js';
import { LARGE_PROJECT, projectFolder } from './history.js';
import { quantile, timed } from './measure.js';
import { buildStore, copyStore, storeIn } from './seeded-store.js';
import { hookSubjects } from './subjects.js';
import { against } from './targets.js';

const TARGET_MS = 15;
/** People pause between prompts, and by then the server has closed its files and collected its garbage. */
const PAUSE_MS = 600;

const { values: flags } = parseArgs({
  options: {
    frames: { type: 'string', default: '100000' },
    rounds: { type: 'string', default: '20' },
    // As for `npm run bench`, whose stores it shares.
    keep: { type: 'string' },
  },
});
const [frames, rounds] = [Number(flags.frames), Number(flags.rounds)];
if (!(Number.isInteger(frames) && frames >= 200 && rounds >= 1)) {
  console.error('npm run bench:warm -- [--frames 200 or more] [--rounds 1 or more] [--keep FOLDER]');
  process.exit(2);
}

/** Gives a way to send a prompt as Claude Code does: to the server, while the hook that only saves it starts too. */
async function connectWarm(box: Sandbox, cwd: string) {
  timed(() => box.command('hive-mind', ['install', host.id, '--warm']));
  const env = box.env as Record<string, string>;
  const saver = ourHooks(host, box.read(host.configPath(env))).find(({ entry }) => entry.async);
  const server = readSite(host, env).server.command;
  if (!saver || !server) throw new Error('The warm path is not installed.');
  const client = await startClient({ ...server, env, cwd });

  async function send(input: string) {
    const saving = promisify(exec)(saver?.command ?? '', { env });
    saving.child.stdin?.end(input);
    const started = performance.now();
    const { content } = await client.callTool({ name: PROMPT_TOOL.name, arguments: JSON.parse(input) });
    const ms = performance.now() - started;
    await saving;
    return { ms, injected: JSON.stringify(content).includes(JSON.stringify(FENCE_OPEN).slice(1, -1)) };
  }
  return { send, close: () => client.close() };
}

async function bench(box: Sandbox): Promise<string[]> {
  const dir = flags.keep ? resolve(flags.keep, String(frames)) : join(box.root, 'seeded');
  if (!existsSync(storeIn(dir))) buildStore(box, dir, frames);
  copyStore(dir, box);
  const results = hookSubjects(box, host, dir, frames)
    .filter(({ name }) => name.includes('prompt'))
    .map((subject) => ({ subject, warm: [] as number[], cold: [] as number[], injections: 0 }));

  const { send, close } = await connectWarm(box, projectFolder(dir, LARGE_PROJECT));
  try {
    for (let round = 0; round < rounds; round++) {
      for (const result of results) {
        // Each gets a prompt of its own, so that neither reads pages that the other has just fetched.
        const { command, input } = result.subject.next();
        result.cold.push(timed(() => box.run(command, [], { shell: true, input })).ms);
        await setTimeout(PAUSE_MS);
        const { ms, injected } = await send(result.subject.next().input);
        result.warm.push(ms);
        result.injections += Number(injected);
      }
    }
  } finally {
    await close();
  }
  if (!results[0]?.injections) throw new Error('The server recalled nothing, so the times mean nothing.');

  return [
    ...table([
      ['', 'median ms (target)', 'p95 ms', 'cold median ms', 'x cold', 'injected'],
      ...results.map(({ subject, warm, cold, injections }) => [
        subject.name,
        against(quantile(warm, 0.5), TARGET_MS, 1),
        quantile(warm, 0.95).toFixed(1),
        quantile(cold, 0.5).toFixed(1),
        (quantile(warm, 0.5) / quantile(cold, 0.5)).toFixed(2),
        `${Math.round((100 * injections) / rounds)}%`,
      ]),
    ]),
    `The server's first prompt took ${results[0].warm[0]?.toFixed(1)} ms.`,
  ];
}

console.log(
  `${frames.toLocaleString('en')} frames, ${rounds} rounds, Node ${process.versions.node}, ${cpus().length} x ${cpus()[0]?.model}`,
);
const box = new Sandbox();
try {
  console.log((await bench(box)).join('\n'));
} finally {
  box.remove();
}
