// Builds seeded stores by harvest, and times whole hook processes on them. Exits 1 if a target is missed.
import { cpSync, existsSync, statSync } from 'node:fs';
import { cpus } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { Sandbox } from '../testing/sandbox.js';
import { metered } from './measure.js';
import { PLUGIN_HOSTS, timePlugins } from './plugins.js';
import { buildStore, copyStore, storeIn } from './seeded-store.js';
import { COMMAND_HOSTS, emptyScript, guardSubjects, hookSubjects, rivalSubjects } from './subjects.js';
import { against, HARVEST_PEAK_MB, harvestTargetSeconds } from './targets.js';
import { timeHooks } from './time-hooks.js';

const MIN_MESSAGES = 200;
const HOSTS = [...COMMAND_HOSTS, ...PLUGIN_HOSTS];
const USAGE = `npm run bench -- [options]
  --sizes N,N    messages in each store, ${MIN_MESSAGES} or more (1000,100000,1000000)
  --hosts A,B    any of ${HOSTS.map(({ id }) => id).join(', ')}; or all (claude-code)
  --rounds N     timed runs of each hook; 0 only builds the stores (40)
  --keep FOLDER  keep each history and data folder in FOLDER/<size>, and reuse those that are there
  --rebuild      harvest a kept history again, as a change of schema or index needs
  --rival-import COMMAND, --rival-prompt COMMAND
                 time another tool's import and its prompt hook too; they get our throwaway home, with the history in ~/.claude`;

function refuse(reason: string): never {
  console.error(`${reason}\n${USAGE}`);
  process.exit(2);
}

function readFlags() {
  try {
    return parseArgs({
      options: {
        sizes: { type: 'string', default: '1000,100000,1000000' },
        hosts: { type: 'string', default: 'claude-code' },
        rounds: { type: 'string', default: '40' },
        keep: { type: 'string' },
        rebuild: { type: 'boolean' },
        'rival-import': { type: 'string' },
        'rival-prompt': { type: 'string' },
      },
    }).values;
  } catch (error) {
    return refuse((error as Error).message);
  }
}

const wholeNumber = (text: string, least: number) =>
  /^\d+$/.test(text) && Number(text) >= least
    ? Number(text)
    : refuse(`"${text}" is not a whole number of ${least} or more.`);
const hostCalled = (name: string) =>
  HOSTS.find(({ id }) => id === name) ?? refuse(`No host that can be timed here is called "${name}".`);

const flags = readFlags();
const sizes = flags.sizes.split(',').map((size) => wholeNumber(size, MIN_MESSAGES));
const hosts = flags.hosts === 'all' ? HOSTS : flags.hosts.split(',').map(hostCalled);
const rounds = wholeNumber(flags.rounds, 0);

function bench(box: Sandbox, messages: number): void {
  const dir = flags.keep ? resolve(flags.keep, String(messages)) : join(box.root, 'seeded');
  console.log(`\n${messages.toLocaleString('en')} messages`);
  const [rivalImport, rivalPrompt] = [flags['rival-import'], flags['rival-prompt']];
  if (flags.rebuild || rivalImport || !existsSync(storeIn(dir))) {
    const { ms, cpuSeconds, peakMb } = buildStore(box, dir, messages);
    console.log(
      `harvest: seconds ${against(ms / 1000, harvestTargetSeconds(messages), 1)},`,
      `CPU seconds ${against(cpuSeconds, undefined, 1)}, peak MB ${against(peakMb, HARVEST_PEAK_MB, 0)},`,
      `store MB ${(statSync(storeIn(dir)).size / 1e6).toFixed(0)}`,
    );
    if (rivalImport) {
      cpSync(join(dir, 'history'), box.path('.claude/projects'), { recursive: true });
      const rival = metered(box, rivalImport, {});
      console.log(
        `rival: seconds ${(rival.ms / 1000).toFixed(1)}, peak MB ${against(rival.peakMb, undefined, 0)};`,
        `ours takes ${against(ms / rival.ms, 1, 2)} times as long`,
      );
    }
  }
  if (rounds === 0) return;
  copyStore(dir, box);
  const subjects = COMMAND_HOSTS.filter((host) => hosts.includes(host)).flatMap((host) => [
    ...hookSubjects(box, host, dir, messages),
    ...guardSubjects(box, host, dir),
  ]);
  const rivals = rivalPrompt ? rivalSubjects(rivalPrompt, dir, messages) : [];
  console.log(timeHooks(box, [emptyScript(box), ...subjects, ...rivals], rounds).join('\n'));
  const plugins = PLUGIN_HOSTS.filter((host) => hosts.includes(host));
  if (plugins.length > 0) console.log(timePlugins(box, plugins, dir, messages, rounds).join('\n'));
}

console.log(`${rounds} rounds, Node ${process.versions.node}, ${cpus().length} x ${cpus()[0]?.model}`);
for (const messages of sizes) {
  const box = new Sandbox();
  try {
    bench(box, messages);
  } finally {
    box.remove();
  }
}
