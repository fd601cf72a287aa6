export const SECOND_MS = 1000;
export const MINUTE_MS = 60_000;
export const HOUR_MS = 3_600_000;

export const iso = (time: number): string => new Date(time).toISOString();

/** Such as `40 s`, `15 min` or `3 h`. */
function roughly(ms: number): string {
  if (ms < 90 * SECOND_MS) return `${Math.max(1, Math.round(ms / SECOND_MS))} s`;
  if (ms < 90 * MINUTE_MS) return `${Math.round(ms / MINUTE_MS)} min`;
  return ms < 48 * HOUR_MS ? `${Math.round(ms / HOUR_MS)} h` : `${Math.round(ms / (24 * HOUR_MS))} days`;
}

export const ago = (time: string): string => `${roughly(Date.now() - Date.parse(time))} ago`;

/** A model does not know the time, and cannot tell how long ago it was told this. So it gets both. */
export const expiry = (time: string): string =>
  `until ${time.slice(11, 19)} UTC (${roughly(Date.parse(time) - Date.now())} left)`;
