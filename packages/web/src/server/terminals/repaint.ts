// The bytes that bring a blank terminal to the state of a pane.
import type { Size } from './protocol.js';

const SCROLLBACK_LINES = 2000;

/** tmux's name for each mode that a program can set, and its number. */
const MODES = {
  cursor_flag: 25,
  keypad_cursor_flag: 1,
  wrap_flag: 7,
  mouse_standard_flag: 1000,
  mouse_button_flag: 1002,
  mouse_all_flag: 1003,
  mouse_sgr_flag: 1006,
};

export const STATE = [
  'pane_width',
  'pane_height',
  'cursor_x',
  'cursor_y',
  'scroll_region_upper',
  'scroll_region_lower',
  'alternate_on',
  ...Object.keys(MODES),
];
export const WITH_HISTORY = `-e -N -S -${SCROLLBACK_LINES}`;

export function repaintOf(values: string[], lines: string[]): { size: Size; bytes: Buffer } {
  const [cols = 0, rows = 0, x = 0, y = 0, top = 0, bottom = 0, isAlternate, ...flags] = values.map(Number);
  const modes = Object.values(MODES).flatMap((mode, at) => (flags[at] ? `\x1b[?${mode}h` : []));
  const parts = [
    isAlternate ? `\x1b[?1049h${lines.slice(-rows).join('\r\n')}` : lines.join('\r\n'),
    `\x1b[0m\x1b[?25;7l${modes.join('')}`,
    `\x1b[${top + 1};${bottom + 1}r\x1b[${y + 1};${x + 1}H`,
  ];
  return { size: { cols, rows }, bytes: Buffer.from(`\x1bc${parts.join('')}`) };
}
