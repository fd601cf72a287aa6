// The user may shorten an id to any start of it that no other shares. One that begins nothing is given back as it is.
import type { Memory } from './memory.js';
import { UserError } from './store/store-error.js';

export function completedAmong(ids: string[], start: string): string {
  if (ids.includes(start)) return start;
  const [id = start, other] = new Set(ids.filter((each) => each.startsWith(start)));
  if (other) throw new UserError(`${start} could be ${id} or ${other}. Give more of the id.`);
  return id;
}

function completed(memory: Memory, table: 'frames' | 'sessions', start: string): string {
  const query = `SELECT DISTINCT id FROM ${table} WHERE id >= ?1 AND id < ?1 || char(1114111) ORDER BY id LIMIT 2`;
  const found = memory
    .existing()
    .flatMap((store) => store.all<{ id: string }>(query, start).map(({ id }) => id));
  return start && completedAmong(found, start);
}

export const fullId = (memory: Memory, start: string): string => completed(memory, 'frames', start);
export const fullSessionId = (memory: Memory, start: string): string => completed(memory, 'sessions', start);
