import { cpSync, rmSync } from 'node:fs';
import { table } from '@hive-mind/kit';
import { dataPath, FENCE_OPEN, listDir } from '@hive-mind/shim-core/internal';
import type { Sandbox } from '../testing/sandbox.js';
import { metered, quantile, timed } from './measure.js';
import { several } from './random.js';
import type { Call, Subject } from './subjects.js';
import { against, HOOK_PEAK_MB } from './targets.js';

const MEMORY_RUNS = 3;

/** Runs the subjects in turn, so that a busy moment slows them all. The first is the baseline. Gives a table. */
export function timeHooks(box: Sandbox, subjects: Subject[], rounds: number): string[] {
  const run = ({ command, input }: Call) => box.run(command, [], { shell: true, input });
  const [mesh, quietMesh] = [dataPath(box.dataDir, 'mesh'), box.path('quiet-mesh')];
  box.cli(['mesh', '--peer', 'someone'], { cwd: box.folder('elsewhere') });
  cpSync(mesh, quietMesh, { recursive: true });

  /** The spool holds only this turn, or a hook that drains would pay for all the prompts timed before it. */
  function prepare(subject: Subject): Call {
    for (const name of listDir(dataPath(box.dataDir, 'spool')))
      rmSync(dataPath(box.dataDir, 'spool', name), { recursive: true });
    // Each call is a new session, and would find all the earlier ones still live.
    rmSync(mesh, { recursive: true });
    cpSync(quietMesh, mesh, { recursive: true });
    const call = subject.next();
    call.after?.forEach(run);
    return call;
  }

  function peakMb(subject: Subject): number | undefined {
    const peaks = several(MEMORY_RUNS, () => {
      const { command, input } = prepare(subject);
      return metered(box, command, { input }).peakMb ?? [];
    }).flat();
    return peaks.length > 0 ? Math.max(...peaks) : undefined;
  }

  // Memory goes first, which also warms every cache.
  const results = subjects.map((subject) => ({
    subject,
    peak: peakMb(subject),
    times: [] as number[],
    injections: 0,
  }));
  for (let round = 0; round < rounds; round++) {
    for (const result of results) {
      const call = prepare(result.subject);
      const { ms, ran } = timed(() => run(call));
      result.times.push(ms);
      if (ran.stdout.includes(FENCE_OPEN)) result.injections++;
    }
  }

  const baseline = quantile(results[0]?.times ?? [], 0.5);
  return table([
    ['', 'median ms', 'p95 ms', 'x empty (target)', 'peak MB (target)', 'injected'],
    ...results.map(({ subject, peak, times, injections }) => [
      subject.name,
      quantile(times, 0.5).toFixed(1),
      quantile(times, 0.95).toFixed(1),
      against(quantile(times, 0.5) / baseline, subject.target, 2),
      against(peak, subject.target && HOOK_PEAK_MB, 0),
      `${Math.round((100 * injections) / rounds)}%`,
    ]),
  ]);
}
