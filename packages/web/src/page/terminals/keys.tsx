// The keys that a phone's keyboard lacks.
import type { Link } from './link.js';

const KEYS = { Esc: '\x1b', Tab: '\t', '⇧Tab': '\x1b[Z' };
const ARROWS = [
  ['←', 'Left', 'D'],
  ['↓', 'Down', 'B'],
  ['↑', 'Up', 'A'],
  ['→', 'Right', 'C'],
];

export const withCtrl = (keys: string): string =>
  /^[a-z@-_]$/.test(keys) ? String.fromCharCode(keys.toUpperCase().charCodeAt(0) & 31) : keys;

interface Props {
  link: Link;
  isCtrlHeld: boolean;
  holdCtrl(isHeld: boolean): void;
}

export function Keys({ link: { terminal }, isCtrlHeld, holdCtrl }: Props) {
  const key = (label: string, press: () => void, more?: object) => (
    // The terminal keeps the focus, or the phone would put its keyboard away.
    <button
      key={label}
      type="button"
      onMouseDown={(event) => event.preventDefault()}
      onClick={press}
      {...more}
    >
      {label}
    </button>
  );
  const arrow = (letter = '') => `\x1b${terminal.modes.applicationCursorKeysMode ? 'O' : '['}${letter}`;
  return (
    <div class="keys">
      {Object.entries(KEYS).map(([label, keys]) => key(label, () => terminal.input(keys)))}
      {key(
        'Ctrl',
        () => {
          holdCtrl(!isCtrlHeld);
          terminal.focus();
        },
        { 'aria-pressed': isCtrlHeld },
      )}
      {ARROWS.map(([label = '', name, letter]) =>
        key(label, () => terminal.input(arrow(letter)), { 'aria-label': name }),
      )}
      {key('⏎', () => terminal.input('\r'), { 'aria-label': 'Enter' })}
    </div>
  );
}
