import type { DayOfTurns } from '../../server/reads/activity.js';
import { count, hostName, shortDate } from '../format.js';
import { Host } from '../parts/labels.js';
import { Empty } from '../parts/states.js';

const LABELLED_EVERY = 7;
const sum = (amounts: number[]) => amounts.reduce((total, amount) => total + amount, 0);

/** The next even number that is easy to read, so that half of it is whole too. */
function ceilingFor(most: number): number {
  const step = Math.max(2, 2 * 10 ** Math.floor(Math.log10(most / 2)));
  return Math.ceil(most / step) * step;
}

export function TurnsChart({ days }: { days: DayOfTurns[] }) {
  const hosts = [...new Set(days.flatMap(({ turns }) => Object.keys(turns)))]
    .map((host) => ({ host, total: sum(days.map(({ turns }) => turns[host] ?? 0)) }))
    .sort((a, b) => b.total - a.total);
  if (hosts.length === 0)
    return (
      <Empty title={`No turns in ${days.length} days`}>
        Each prompt that you send an agent is counted here.
      </Empty>
    );

  const ceiling = ceilingFor(Math.max(...days.map(({ turns }) => sum(Object.values(turns)))));
  const bar = ({ day, turns }: DayOfTurns, index: number) => {
    const date = shortDate(`${day}T00:00`);
    const parts = hosts
      .filter(({ host }) => turns[host])
      .map(({ host }) => ({ host, amount: turns[host] ?? 0 }));
    const label = `${date}: ${parts.map(({ host, amount }) => `${hostName(host)} ${amount}`).join(', ') || 'none'}`;
    return (
      <li key={day} title={label} aria-label={label}>
        {parts.map(({ host, amount }) => (
          <i key={host} data-host={host} style={{ height: `${(100 * amount) / ceiling}%` }} />
        ))}
        {(days.length - 1 - index) % LABELLED_EVERY === 0 && <span>{date}</span>}
      </li>
    );
  };
  return (
    <figure class="chart">
      <div class="axis" aria-hidden="true">
        {[ceiling, ceiling / 2, 0].map((mark) => (
          <span key={mark}>{mark}</span>
        ))}
      </div>
      <ol>{days.map(bar)}</ol>
      <figcaption>
        {hosts.map(({ host, total }) => (
          <span key={host}>
            <Host id={host} /> {count(total, 'turn')}
          </span>
        ))}
      </figcaption>
    </figure>
  );
}
