export const HOOK_PEAK_MB = 80;
export const HARVEST_PEAK_MB = 300;

/** As a multiple of an empty Node script. */
export const GUARD_TARGET = 1.2;

/** As a multiple of an empty Node script. */
export function hookTarget(role: string, messages: number): number {
  if (role !== 'prompt') return 2;
  if (messages <= 1000) return 1.4;
  return messages <= 100_000 ? 1.5 : 2.3;
}

export const harvestTargetSeconds = (messages: number): number => Math.max(10, messages / 10_000);

/** A figure beside its limit. One that is over it fails the run. */
export function against(figure: number | undefined, limit: number | undefined, digits: number): string {
  if (figure === undefined) return '-';
  if (limit === undefined) return figure.toFixed(digits);
  if (figure > limit) process.exitCode = 1;
  return `${figure.toFixed(digits)} (${figure > limit ? 'MISSED ' : ''}${limit})`;
}
