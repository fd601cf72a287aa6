// What the page and the console say on a terminal's socket. The terminal's own output travels as binary messages.
import type { PaneActivity } from '@hive-mind/mesh';

/** A browser can set no header on a socket, so the token comes as the second of its subprotocols. */
export const PROTOCOL = 'hive-mind-terminal';
export const MAX_MESSAGE_BYTES = 2 ** 20;

export interface Size {
  cols: number;
  rows: number;
}

export type ToPage =
  /** A new screen of this size follows. */
  { repaint: Size } | { activity: PaneActivity | null };

export type FromPage =
  | { keys: string }
  | { paste: string }
  /** The room that the page has, or null if it takes the pane as it is. */
  | { room: Size | null }
  /** It has drawn so many more bytes. */
  | { drawn: number };
