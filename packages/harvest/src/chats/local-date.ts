// Takeout's HTML writes a date as the account's language does. Intl knows each language's words.

const LOCALES =
  `en en-GB en-AU de fr fr-CA es es-419 pt pt-PT it nl pl cs sk sl hr sr sr-Latn ru uk bg ro hu el tr sv da nb fi et lv lt
  ca gl eu is ja ko zh zh-TW zh-HK vi th id ms fil hi bn mr gu ta te kn ml ur ar he ne sw af zu`.split(/\s+/);

/** Hours ahead of UTC. Where a name is shared, it is the zone that English-speaking accounts mean by it. */
const ZONES: Record<string, string> = {
  '-10': 'HST',
  '-9': 'AKST HDT',
  '-8': 'PST AKDT HNP',
  '-7': 'MST PDT HAP HNR',
  '-6': 'CST MDT HNC HAR',
  '-5': 'EST CDT HNE HAC COT PET',
  '-4': 'AST HNA EDT HAE CLT VET BOT',
  '-3.5': 'NST HNT',
  '-3': 'ADT HAA BRT ART CLST UYT',
  '-2.5': 'NDT HAT',
  '0': 'UTC GMT WET WEZ',
  '1': 'BST CET MEZ SEČ WEST WESZ WAT',
  '2': 'CEST MESZ SELČ EET OEZ SAST CAT',
  '3': 'EEST OESZ MSK EAT TRT IDT',
  '4': 'GST',
  '5': 'PKT',
  '5.5': 'IST',
  '7': 'WIB ICT',
  '8': 'AWST HKT SGT MYT PHT WITA',
  '9': 'JST KST WIT',
  '9.5': 'ACST',
  '10': 'AEST',
  '10.5': 'ACDT',
  '11': 'AEDT',
  '12': 'NZST',
  '13': 'NZDT',
};
const CLOCK = /(?<![\d.:])(\d{1,2})[:.](\d\d)[:.](\d\d)(?![\d.]*\d)/;
/** In Canadian French, Korean and Thai. */
const SPELT_CLOCK = /(\d+)\s?(?:h|시|นาฬิกา)\s(\d+)\s?(?:min|분|นาที)\s(\d+)\s?(?:s|초|วินาที)/;
/** "GMT+5:30", with whatever word a language has for GMT. */
const OFFSET = /\[?[\p{L}\p{M}]+\]?\s?([+−–-])(1[0-4]|0?\d)(?:[:.]?(\d\d))?(?!\d)\]?/u;
const BUDDHIST_ERA = 543;
/** Arabic, Persian, Devanagari and Bengali. */
const ZEROES = [0x660, 0x6f0, 0x966, 0x9e6];

const withAsciiDigits = (text: string) =>
  text.replace(/\p{Cf}/gu, '').replace(/(?![0-9])\p{Nd}/gu, (digit) => {
    const value = ZEROES.map((zero) => digit.charCodeAt(0) - zero).find(
      (offset) => offset >= 0 && offset < 10,
    );
    return String(value ?? digit);
  });

const twoDigits = (part: string) => part.padStart(2, '0');

/** Newer versions of Intl have dropped the Korean words for AM and PM, which Takeout writes. */
const withPlainClock = (text: string) =>
  text
    .replace(SPELT_CLOCK, (_, ...parts) => parts.slice(0, 3).map(twoDigits).join(':'))
    .replace('오전', 'AM')
    .replace('오후', 'PM');

const wordsOf = (text: string): string[] =>
  text
    .toLowerCase()
    .replaceAll('.', '')
    .match(/[\p{L}\p{M}]+/gu) ?? [];
const squeezed = (text: string) => text.toLowerCase().replace(/[.\s]/g, '');

interface Vocabulary {
  months: Map<string, number>;
  /** The hours that each name for a part of the day covers. */
  periods: Map<string, Set<number>>;
}
const vocabularies = new Map<string, Vocabulary>();

function monthsIn(locale: string): Vocabulary['months'] {
  const format = new Intl.DateTimeFormat(locale, {
    dateStyle: 'medium',
    timeZone: 'UTC',
    calendar: 'gregory',
  });
  const dates = Array.from({ length: 12 }, (_, month) => wordsOf(format.format(Date.UTC(2024, month, 15))));
  // "de" and the like stand beside several months, and are none themselves.
  const isOfOneMonth = (word: string) => dates.filter((words) => words.includes(word)).length === 1;
  return new Map(dates.flatMap((words, month) => words.filter(isOfOneMonth).map((word) => [word, month])));
}

function periodsIn(locale: string): Vocabulary['periods'] {
  const format = new Intl.DateTimeFormat(locale, { timeStyle: 'medium', timeZone: 'UTC' });
  const periods: Vocabulary['periods'] = new Map();
  for (let hour = 0; hour < 24; hour++) {
    const period = format.formatToParts((hour + 0.5) * 3_600_000).find(({ type }) => type === 'dayPeriod');
    const name = period && squeezed(period.value);
    if (name) periods.set(name, (periods.get(name) ?? new Set()).add(hour));
  }
  return periods;
}

function vocabularyOf(locale: string): Vocabulary {
  const vocabulary = vocabularies.get(locale) ?? { months: monthsIn(locale), periods: periodsIn(locale) };
  vocabularies.set(locale, vocabulary);
  return vocabulary;
}

function monthNamed(date: string): number | undefined {
  const words = wordsOf(date);
  // Croatian shares "lip" and "lis" with Polish, for other months. It alone puts a stop after the year.
  for (const locale of /\d{4}\./.test(date) ? ['hr', ...LOCALES] : LOCALES) {
    const { months } = vocabularyOf(locale);
    const month = words.map((word) => months.get(word)).find((found) => found !== undefined);
    if (month !== undefined) return month;
  }
  return undefined;
}

function hourOfDay(hour: number, before: string, after: string): number {
  for (const locale of hour > 12 || !/\p{L}/u.test(before.slice(-1) + after) ? [] : LOCALES) {
    for (const [name, hours] of vocabularyOf(locale).periods) {
      const fitting = [hour % 12, (hour % 12) + 12].find((candidate) => hours.has(candidate));
      if (fitting !== undefined && (before.endsWith(name) || after === name)) return fitting;
    }
  }
  return hour;
}

/** Minutes ahead of UTC, and the text without the zone. */
function splitZone(text: string): { offset?: number; rest: string } {
  const [written, sign, hours, minutes = 0] = OFFSET.exec(text) ?? [];
  if (written)
    return {
      offset: (sign === '+' ? 1 : -1) * (60 * Number(hours) + Number(minutes)),
      rest: text.replace(written, ' '),
    };
  const name = text.match(/\p{Lu}{3,5}/gu)?.at(-1) ?? '';
  const ahead = Object.keys(ZONES).find((key) => ZONES[key]?.split(' ').includes(name));
  return {
    offset: ahead === undefined ? undefined : 60 * Number(ahead),
    rest: name ? text.replace(name, ' ') : text,
  };
}

/** Milliseconds, if the text is a date and a time to the second. A zone that is not known is taken as this machine's. */
export function parseLocalDate(written: string): number | undefined {
  const { offset, rest } = splitZone(withPlainClock(withAsciiDigits(written)));
  const clock = CLOCK.exec(rest);
  if (!clock) return undefined;
  const [before, after] = [rest.slice(0, clock.index), rest.slice(clock.index + clock[0].length)];
  const date = /\d{4}/.test(before) ? before : after;
  const numbers = date.match(/\d+/g)?.map(Number) ?? [];
  const [year, ...others] = (numbers[0] ?? 0) > 31 ? numbers : numbers.reverse();
  const day = others.at(-1);
  const month = others.length === 2 ? Number(others[0]) - 1 : monthNamed(date);
  if (!year || year < 2000 || !day || day > 31 || month === undefined || month > 11 || others.length > 2)
    return undefined;

  const hour = hourOfDay(Number(clock[1]), squeezed(before), squeezed(after).replace(/[^\p{L}\p{M}]/gu, ''));
  const commonYear = year > 2500 ? year - BUDDHIST_ERA : year;
  const parts = [commonYear, month, day, hour, Number(clock[2]), Number(clock[3])] as const;
  return offset === undefined ? new Date(...parts).getTime() : Date.UTC(...parts) - offset * 60_000;
}
