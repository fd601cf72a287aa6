import { type Host, onStep, problem, type Report } from '@hive-mind/installer';
import { isExpected, tell } from '@hive-mind/kit';

/** One host's failure does not stop the others, but it does fail the command. */
export async function forEachHost(
  hosts: readonly Host[],
  action: (host: Host) => Promise<Report>,
): Promise<{ ok: boolean; hosts: Report[] }> {
  const reports: Report[] = [];
  for (const host of hosts) {
    tell(`\n${host.name}`);
    try {
      reports.push(await action(host));
    } catch (error) {
      if (!isExpected(error)) throw error;
      const failure = problem(error.message);
      onStep(failure);
      reports.push({ host: host.id, ok: false, steps: [failure] });
    }
  }
  const ok = reports.every((report) => report.ok);
  if (!ok) process.exitCode = 1;
  return { ok, hosts: reports };
}
