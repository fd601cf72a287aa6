// What a host's terminal shows it to be doing. The text is looked at, and never kept.
import type { HostScreen } from './host.js';
import type { Pane } from './panes.js';
import { inTurn, tmux } from './tmux.js';

export type PaneActivity = keyof HostScreen;

export const CURSOR = '‸';
/** A host may put a space of no width under its cursor. */
const UNSEEN = new RegExp(`[${CURSOR}\u200b]`, 'g');

export const screenOf = (lines: string[], cursorRow: number): string =>
  lines
    .map((line, row) => (row === cursorRow ? CURSOR : '') + line.replace(UNSEEN, '').trimEnd())
    .join('\n')
    .trimEnd();

export function readScreen({ socket, id }: Pane): string | undefined {
  const printed = tmux([
    '-S',
    socket,
    ...inTurn(['display-message', '-p', '-t', id, '#{cursor_y}'], ['capture-pane', '-p', '-t', id]),
  ]);
  const [cursorRow, ...lines] = printed?.split('\n') ?? [];
  return printed && screenOf(lines, Number(cursorRow));
}

/** Nothing for a half-written prompt, or for a screen that we do not know. */
export const activityIn = (text: string | undefined, patterns?: HostScreen): PaneActivity | undefined =>
  (['asking', 'working', 'ready'] as const).find((activity) => patterns?.[activity].test(text ?? ''));
