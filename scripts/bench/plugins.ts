// What a prompt costs in a host that keeps our plugin loaded. The plugin's own rehearsal plays the host.
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { HOOKED_HOSTS } from '@hive-mind/cli';
import { table } from '@hive-mind/kit';
import { REPO, type Sandbox } from '../testing/sandbox.js';
import { prose } from './corpus.js';
import { LARGE_PROJECT, projectFolder } from './history.js';
import { quantile, timed } from './measure.js';
import { seededRandom, several } from './random.js';
import { earlierPrompts, emptyScript, install } from './subjects.js';
import { against, TARGETS } from './targets.js';

export const PLUGIN_HOSTS = HOOKED_HOSTS.filter((host) => host.kind === 'plugin');
/** For a plugin whose child works on after it has answered. */
const PAUSE = { pauseSeconds: 0.15 };

export function timePlugins(
  box: Sandbox,
  hosts: typeof PLUGIN_HOSTS,
  dir: string,
  messages: number,
  rounds: number,
): string[] {
  const { command } = emptyScript(box).next();
  const emptyMs = () => several(rounds, () => timed(() => box.run(command, [], { shell: true })).ms);
  // The hosts share a store, so each gets prompts that the others have not added to it.
  const [random, asked] = [seededRandom(0), earlierPrompts(LARGE_PROJECT, messages)];
  const rows = hosts.map((host) => {
    install(box, host);
    const session = { sessionId: randomUUID(), cwd: projectFolder(dir, LARGE_PROJECT) };
    const lines = several(rounds + 1, () => {
      const turn = { ...session, turnId: randomUUID(), prompt: asked(), reply: prose(random, 100) };
      return ['prompt', 'reply'].map((role) => JSON.stringify({ ...turn, ...PAUSE, roles: [role] }));
    });
    const [program, ...args] = host.rehearsal(box.env, join(REPO, 'packages/setup/dist/plugins', host.id));
    const before = emptyMs();
    const { ran } = timed(() => box.run(program, args, { input: lines.flat().join('\n') }));
    const baseline = quantile([...before, ...emptyMs()], 0.5);
    const [first, ...later] = ran.stdout
      .trim()
      .split('\n')
      .filter((_, at) => at % 2 === 0)
      .map((line) => JSON.parse(line));
    const times = later.map(({ ms }) => ms);
    return [
      `${host.id}: prompt that recalls`,
      quantile(times, 0.5).toFixed(1),
      quantile(times, 0.95).toFixed(1),
      against(quantile(times, 0.5) / baseline, TARGETS.plugin, 2),
      (first.ms / baseline).toFixed(2),
      `${Math.round((100 * later.filter(({ context }) => context).length) / rounds)}%`,
    ];
  });
  return table([['', 'median ms', 'p95 ms', 'x empty (target)', 'the first', 'injected'], ...rows]);
}
