import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { UserError } from '@hive-mind/core';
import type { Pane } from './panes.js';
import { isInFront, type Terminal } from './terminal.js';
import { inTurn, tmux } from './tmux.js';

/** A host takes an Enter that follows text at once for a part of that text. */
const BEFORE_ENTER_MS = 400;
const STEERS_A_TERMINAL = /[^\P{Cc}\n\r\t]/gu;

/** Through a buffer, no word is taken for a key's name, and neither copy mode nor another pane gets any of it. */
function put({ socket, id }: Pane, text: string, ...flags: string[]): boolean {
  const buffer = ['-b', `hive-mind-${randomUUID()}`];
  const commands = inTurn(
    ['load-buffer', ...buffer, '-'],
    ['paste-buffer', '-d', ...flags, ...buffer, '-t', id],
  );
  return tmux(['-S', socket, ...commands], { input: text }) !== undefined;
}

/** As a paste, so that a line break sends nothing off. An escape in it could end the paste, and is left out. */
export const pasteInto = (pane: Pane, text: string): boolean =>
  put(pane, text.replace(STEERS_A_TERMINAL, '').replaceAll('\r\n', '\n'), '-p');

/** Types the text and then, if `mayEnter` still holds, Enter. Gives whether it did. */
export async function typeLine(
  { pane, owner }: Terminal,
  text: string,
  mayEnter = () => true,
): Promise<boolean> {
  if (text.search(STEERS_A_TERMINAL) !== -1)
    throw new UserError('The text holds a control character, which a terminal would act on.');
  if (!isInFront({ pane, owner }) || (text && !pasteInto(pane, text))) return false;
  await sleep(BEFORE_ENTER_MS);
  return isInFront({ pane, owner }) && mayEnter() && put(pane, '\n');
}
