/** The hosts that have hooks. Any other goes by its id. */
export const HOST_NAMES = new Map<string, string>(
  JSON.parse(document.getElementById('hosts')?.textContent ?? '[]'),
);

export const hostName = (host: string): string => HOST_NAMES.get(host) ?? host;
export const projectName = (key: string): string => key.split(/[\\/:]/).findLast(Boolean) ?? key;

export const count = (amount: number, singular: string, plural = `${singular}s`): string =>
  `${amount.toLocaleString('en')} ${amount === 1 ? singular : plural}`;

const formatter = (options: Intl.DateTimeFormatOptions) => {
  const format = new Intl.DateTimeFormat(undefined, options);
  return (at: string) => format.format(new Date(at));
};

export const clockTime = formatter({ timeStyle: 'short' });
export const fullTime = formatter({ dateStyle: 'medium', timeStyle: 'short' });
export const shortDate = formatter({ month: 'short', day: 'numeric' });
export const longDate = formatter({ dateStyle: 'full' });
const dateWithYear = formatter({ dateStyle: 'medium' });

const MINUTE_MS = 60_000;
const UNITS = [
  ['d', 24 * 60],
  ['h', 60],
  ['min', 1],
] as const;
const MAX_DAYS = 14;

export function relativeTime(at: string): string {
  const minutes = (Date.now() - Date.parse(at)) / MINUTE_MS;
  if (Math.abs(minutes) > MAX_DAYS * 24 * 60) return dateWithYear(at);
  const unit = UNITS.find(([, size]) => Math.abs(minutes) >= size);
  if (!unit) return minutes >= 0 ? 'just now' : 'in under a minute';
  const span = `${Math.round(Math.abs(minutes) / unit[1])} ${unit[0]}`;
  return minutes > 0 ? `${span} ago` : `in ${span}`;
}

/** Midnight here, so many days after a date such as 2026-01-31. Nothing, if it is no date. */
export function midnight(day: string | undefined, daysLater = 0): string | undefined {
  const date = new Date(`${day}T00:00`);
  date.setDate(date.getDate() + daysLater);
  return date.toJSON() ?? undefined;
}

export function grouped<Item>(items: Item[], keyOf: (item: Item) => string): [string, Item[]][] {
  const groups = new Map<string, Item[]>();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return [...groups];
}

/** A path's end tells more than its start. */
export const entityName = (type: string, name: string): string =>
  type === 'file' ? name.split('/').slice(-2).join('/') : name;
