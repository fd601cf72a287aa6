import { type MemoryRecord, speakerOf } from '@hive-mind/shim-core/internal';

export function count(amount: number, singular: string, plural = `${singular}s`): string {
  return `${amount.toLocaleString('en')} ${amount === 1 ? singular : plural}`;
}

export const memories = (amount: number): string => count(amount, 'memory', 'memories');

/** In the user's time zone, to the minute. Sweden writes dates as ISO does. */
export function localTime(iso: string): string {
  return new Date(iso).toLocaleString('sv-SE', { dateStyle: 'short', timeStyle: 'short' });
}

export function table(rows: (string | number)[][]): string[] {
  const width = (column: number) => Math.max(...rows.map((row) => String(row[column] ?? '').length));
  const widths = rows[0]?.map((_, column) => width(column)) ?? [];
  return rows.map((row) =>
    row
      .map((cell, column) => String(cell).padEnd(widths[column] ?? 0))
      .join('  ')
      .trimEnd(),
  );
}

const hostOf = ({ host, machine }: MemoryRecord): string => (machine ? `${host}@${machine}` : host);

export function recordLines(
  record: MemoryRecord,
  { withProject = false, text = record.summary } = {},
): string[] {
  const { id, created_at, pinned, project } = record;
  const heading = [
    id,
    localTime(created_at),
    hostOf(record),
    speakerOf(record),
    pinned && 'pinned',
    record.undone && 'undone',
    withProject && project,
  ];
  return [heading.filter(Boolean).join('  '), `  ${text}`];
}

/** Without the characters by which a stranger's text could hide part of itself on a terminal. */
export const printable = (text: string): string => text.replace(/(?![\n\t])[\p{Cc}\p{Cf}]/gu, '\ufffd');
