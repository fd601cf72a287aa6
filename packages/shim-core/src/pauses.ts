// When capture was paused or off. Harvest needs to know, since no hook may have run to say so.
import type { JsonObject } from './json.js';

/** ISO 8601. It has no end while it lasts. */
export type Pause = [from: string, to?: string];

export const isPauseList = (value: unknown): boolean =>
  Array.isArray(value) &&
  value.every(
    (pause) =>
      Array.isArray(pause) && pause.length > 0 && pause.every((time) => !Number.isNaN(Date.parse(time))),
  );

/** The pauses, with one begun or ended at `changedAt` if the two switches say so. */
export function pausesAfter({ paused, capture, pauses = [] }: JsonObject, changedAt: () => number): Pause[] {
  const earlier = (pauses ?? []) as Pause[];
  const [from, to] = earlier.at(-1) ?? [];
  const isOff = paused === true || capture === false;
  if (isOff === Boolean(from && !to)) return earlier;
  const time = new Date(changedAt()).toISOString();
  return isOff ? [...earlier, [time]] : [...earlier.slice(0, -1), [from ?? time, time]];
}
