export const HOOK_PEAK_MB = 80;
export const HARVEST_PEAK_MB = 300;

/** As multiples of an empty Node script. */
export const TARGETS = { guard: 1.2, silence: 1.15, briefing: 1.55, plugin: 0.5, otherHooks: 2 };

export const promptTarget = (messages: number): number => (messages <= 100_000 ? 1.35 : 1.45);

export const harvestTargetSeconds = (messages: number): number => Math.max(10, messages / 10_000);

/** A figure beside its limit. One that is over it fails the run. */
export function against(figure: number | undefined, limit: number | undefined, digits: number): string {
  if (figure === undefined) return '-';
  if (limit === undefined) return figure.toFixed(digits);
  if (figure > limit) process.exitCode = 1;
  return `${figure.toFixed(digits)} (${figure > limit ? 'MISSED ' : ''}${limit})`;
}
