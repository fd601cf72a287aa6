import {
  clip,
  defuse,
  fence,
  type InjectedItem,
  type Injection,
  installedCommand,
  localDay,
  type MemoryRecord,
  oneLine,
  passageFrom,
  quotePassage,
  speakerOf,
} from '@hive-mind/shim-core/internal';
import { headlineOf } from '../facts/learned.js';

/** A memory to inject. */
export interface Quote
  extends Pick<
    InjectedItem,
    | 'heading'
    | 'replaces'
    | 'replacedBy'
    | 'remark'
    | 'clause'
    | 'match'
    | 'isAccepted'
    | 'atAction'
    | 'rule'
    | 'gone'
    | 'isUnmerged'
  > {
  record: MemoryRecord;
  /** Where its passage starts, given the passage's length. */
  locate(chars: number): number;
  /** Where it ends, at the latest. */
  end?: number;
  /** Its length, relative to the others'. */
  share?: number;
}

export interface Composition {
  /** What matters most comes first. A group, such as a turn, is kept or dropped whole. */
  groups: Quote[][];
  /** The order in which they are read. */
  order?(a: Quote, b: Quote): number;
  maxPassageChars: number;
  maxBytes: number;
  dataDir: string;
}

const MIN_PASSAGE_CHARS = 40;
/** Below this, dropping a memory serves better than shortening them all. Pins are shortened regardless. */
const USEFUL_PASSAGE_CHARS = 140;
const LISTED_FILES = 3;
export const LEFT_OPEN = 'left open';

/** What the checkout shows about a fact. */
export function groundRemarks(
  { content }: MemoryRecord,
  { gone = [], isUnmerged }: Pick<InjectedItem, 'gone' | 'isUnmerged'>,
): string[] {
  const names = gone.map(({ start, end }) => content.slice(start, end));
  return [
    ...(names.length > 0
      ? [`${names.join(', ')} ${names.length === 1 ? 'is' : 'are'} gone from this checkout`]
      : []),
    ...(isUnmerged ? ['its commits never reached this branch'] : []),
  ];
}

export function memoryLine(record: MemoryRecord, item: InjectedItem): string {
  const source = record.machine
    ? `${clip(record.host, 32)}@${clip(record.machine, 32)}`
    : clip(record.host, 32);
  const label = `${localDay(record.created_at)} ${source} ${record.id}`;
  const edited = item.remark === LEFT_OPEN ? undefined : record.files;
  const files = edited && ` (edited ${clip(edited.slice(0, LISTED_FILES).join(', '), 80)})`;
  const fate = item.replacedBy
    ? `outdated, replaced by ${item.replacedBy}`
    : item.replaces && `replaces ${item.replaces}`;
  const clause = item.clause && JSON.stringify(record.content.slice(item.clause.start, item.clause.end));
  const remarks = [
    fate,
    clause ? `${clause} was ${item.remark}` : item.remark,
    ...groundRemarks(record, item),
  ]
    .filter(Boolean)
    .join('; ');
  return defuse(
    oneLine(
      `- [${label}] ${item.isAccepted ? 'accepted by the user' : speakerOf(record)}${remarks && ` (${remarks})`}: ${quotePassage(record.content, item)}${files ?? ''}`,
    ),
  );
}

function itemOf(
  { record, locate, end = record.content.length, share = 1, ...marks }: Quote,
  passageChars: number,
): InjectedItem {
  // Half of a learned sentence may say the opposite of the whole.
  if (record.kind === 'fact')
    return { id: record.id, ...marks, start: 0, end: headlineOf(record.content).length };
  const chars = Math.max(MIN_PASSAGE_CHARS, Math.round(passageChars * share));
  return { id: record.id, ...marks, ...passageFrom(record.content.slice(0, end), locate(chars), chars) };
}

export const sizeOf = (quotes: Quote[], passageChars: number): number =>
  quotes.reduce(
    (sum, quote) => sum + Buffer.byteLength(memoryLine(quote.record, itemOf(quote, passageChars))) + 1,
    0,
  );

function render(quotes: Quote[], passageChars: number, footer: string): Injection {
  const lines: string[] = [];
  const items = quotes.map((quote, index) => {
    const item = itemOf(quote, passageChars);
    if (quote.heading && quote.heading !== quotes[index - 1]?.heading) lines.push(`## ${quote.heading}`);
    lines.push(memoryLine(quote.record, item));
    return item;
  });
  return { items, text: fence([...lines, footer]) };
}

/** Fits memories into a budget of UTF-8 bytes: first by shortening them, then by dropping the last. */
export function compose({
  groups,
  order,
  maxPassageChars,
  maxBytes,
  dataDir,
}: Composition): Injection | undefined {
  const footer = `Read one in full: ${installedCommand(dataDir)} show <id>`;
  let passageChars = maxPassageChars;
  for (let kept = groups.length; kept > 0; ) {
    const quotes = groups.slice(0, kept).flat();
    const injection = render(order ? quotes.sort(order) : quotes, passageChars, footer);
    const bytes = Buffer.byteLength(injection.text);
    if (bytes <= maxBytes) return injection;

    const mustStay = kept === 1 || groups[kept - 1]?.some(({ record }) => record.pinned);
    const shortest = mustStay ? MIN_PASSAGE_CHARS : USEFUL_PASSAGE_CHARS;
    if (passageChars > shortest) passageChars = Math.max(shortest, (0.85 * passageChars * maxBytes) / bytes);
    else kept--;
  }
  return undefined;
}
