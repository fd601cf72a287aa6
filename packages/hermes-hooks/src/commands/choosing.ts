import { UserError } from '@hive-mind/core';
import { printable } from '@hive-mind/kit';

/** The entries that the user named. An unknown id stops the command before anything is changed. */
export function chosen<Entry extends { id: string }>(entries: Entry[], ids: string[]): Entry[] {
  const unknown = ids.find((id) => !entries.some((entry) => entry.id === id));
  if (unknown) throw new UserError(`Nothing with the id ${unknown} is waiting.`);
  return entries.filter(({ id }) => ids.includes(id));
}

export const quoted = (text: string): string => printable(text).replace(/^/gm, '    ');
