import { DAY_MS } from '@hive-mind/shim-core/internal';
import type { Range } from './postings.js';

/** From `start` up to, and without, `end`. */
export interface Period {
  start: number;
  end: number;
}

const MONTHS = 'january february march april may june july august september october november december'.split(
  ' ',
);
const WEEKDAYS = 'sunday monday tuesday wednesday thursday friday saturday'.split(' ');
const COUNTS = ['a', 'two', 'three', 'four', 'five', 'six'];
const UNIT_DAYS: Record<string, number> = { day: 1, week: 7, month: 30 };
/** "May" is a verb too, so a month counts only beside a number or after one of these. */
const BEFORE_A_MONTH = ['in', 'of', 'during', 'last', 'early', 'mid', 'late', 'around', 'for', 'from'];

/** People tell of a thing for some days after it, and plan it for a few before. */
const DAYS_AFTER = 10;
const DAYS_BEFORE = 3;

/** In the user's time zone. `Date` carries days and months that overflow. */
const span = (year: number, month: number, day: number, [months, days]: [number, number]): Period => ({
  start: new Date(year, month, day).getTime(),
  end: new Date(year, month + months, day + days).getTime(),
});

const dayOf = (word = '') =>
  word.length <= 4 && Number.parseInt(word, 10) <= 31 ? Number.parseInt(word, 10) : 0;
const yearOf = (word = '') => (word.length === 4 && +word >= 1990 && +word < 2100 ? +word : 0);

function calendarPeriod(words: string[], at: number, latest: () => Date): Period | undefined {
  const [before = '', word = '', next, afterNext] = [words[at - 1], ...words.slice(at, at + 3)];
  if (yearOf(word) && next?.length === 2 && dayOf(next) && dayOf(afterNext))
    return span(+word, dayOf(next) - 1, dayOf(afterNext), [0, 1]);
  if (yearOf(word) && before === 'in') return span(+word, 0, 1, [12, 0]);

  const month = MONTHS.findIndex((name) => name === word || name.slice(0, 3) === word);
  const day = dayOf(before === 'of' ? words[at - 2] : before) || dayOf(next);
  const named = yearOf(next) || (dayOf(next) && yearOf(afterNext));
  if (month === -1 || !(day || named || BEFORE_A_MONTH.includes(before))) return undefined;
  const year = named || latest().getFullYear() - Number(month > latest().getMonth());
  return span(year, month, day || 1, day ? [0, 1] : [1, 0]);
}

function relativePeriod(words: string[], at: number, now: Date): Period | undefined {
  const [word = '', next = '', afterNext] = words.slice(at, at + 3);
  const [year, month, today] = [now.getFullYear(), now.getMonth(), now.getDate()];
  const days = (ago: number, length: number) => span(year, month, today - ago, [0, length]);
  const back = ['this', 'last'].indexOf(word);
  if (word === 'today' || (word === 'this' && next === 'morning')) return days(0, 1);
  if (word === 'yesterday' || (word === 'last' && next === 'night')) return days(1, 1);
  if (back !== -1 && next === 'week') return days(((now.getDay() + 6) % 7) + 7 * back, 7);
  if (back !== -1 && next === 'month') return span(year, month - back, 1, [1, 0]);
  if (WEEKDAYS.includes(next) && (word === 'on' || word === 'last'))
    return days((now.getDay() - WEEKDAYS.indexOf(next) + 7) % 7 || 7, 1);

  if (afterNext !== 'ago') return undefined;
  const count = COUNTS.indexOf(word) + 1 || dayOf(word);
  const unit = UNIT_DAYS[next.endsWith('s') ? next.slice(0, -1) : next];
  return count && typeof unit === 'number' ? days(count * unit + Math.floor(unit / 2), unit) : undefined;
}

function latestFrameAt(ranges: Range[]): Date {
  const query = 'SELECT max(last_at) FROM sessions WHERE project = CAST(? AS INTEGER) >> 32';
  return new Date(Math.max(0, ...ranges.map(({ store, first }) => store.value<number>(query, first) ?? 0)));
}

/** The first date that a query names, in English or as ISO. A month with no year is the last one that memory reaches. */
export function periodNamedIn(text: string, ranges: Range[], now = new Date()): Period | undefined {
  const words = text.toLowerCase().match(/[a-z\d]+/g) ?? [];
  for (let at = 0; at < words.length; at++) {
    const period = calendarPeriod(words, at, () => latestFrameAt(ranges)) ?? relativePeriod(words, at, now);
    if (period) return period;
  }
  return undefined;
}

/** 1 within the period, fading to 0 outside it. */
export function closeness(at: number, { start, end }: Period): number {
  if (at < start) return 0.5 * Math.max(0, 1 - (start - at) / (DAYS_BEFORE * DAY_MS));
  return at < end ? 1 : 0.8 * Math.max(0, 1 - (at - end) / (DAYS_AFTER * DAY_MS));
}

/** The newest frames of the sessions that were held in a period, or just after it. */
export function framesAround({ store, first }: Range, { start, end }: Period, limit: number): number[] {
  return store.numbers(
    `SELECT f.no FROM sessions s JOIN frames f ON f.session = s.no
     WHERE s.project = CAST(?1 AS INTEGER) >> 32 AND s.last_at >= ?2 AND f.created_at >= ?2 AND f.created_at < ?3
     ORDER BY s.last_at LIMIT CAST(?4 AS INTEGER)`,
    first,
    start,
    end + (DAYS_AFTER / 2) * DAY_MS,
    limit,
  );
}
