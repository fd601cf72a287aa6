// Joins a screen to its peer's pane, and joins them again whenever the socket closes.
import type { PaneActivity } from '@hive-mind/mesh';
import { type FromPage, MAX_MESSAGE_BYTES, PROTOCOL, type ToPage } from '../../server/terminals/protocol.js';
import { withQuery } from '../api.js';
import { currentToken } from '../token.js';
import { openScreen } from './screen.js';

const RETRY_MS = 1000;
const RESIZE_MS = 100;

export interface LinkListener {
  connected(isSo: boolean): void;
  activity(activity: PaneActivity | null): void;
  /** It may change the keys, as a Ctrl that is held on the page does. */
  keys(keys: string): string;
  refused(reason: string): void;
  leave(): void;
}

export type Link = Awaited<ReturnType<typeof openLink>>;

export async function openLink(
  element: HTMLElement,
  address: { project: string; peer: string },
  listener: LinkListener,
) {
  let socket: WebSocket | undefined;
  let isSizing = false;
  let timer: number | undefined;
  let resizing: number | undefined;

  function say(message: FromPage): void {
    const text = JSON.stringify(message);
    if (new Blob([text]).size > MAX_MESSAGE_BYTES)
      listener.refused('That is too long to paste: the limit is 1 MB.');
    else if (socket?.readyState === WebSocket.OPEN) socket.send(text);
  }

  const paste = (text: string) => say({ paste: text });
  const { terminal, refit } = await openScreen(element, {
    keys: (keys) => say({ keys: listener.keys(keys) }),
    paste,
    leave: listener.leave,
  });

  function offerRoom(): void {
    const room = refit();
    say({ room: isSizing && room ? room : null });
  }

  function receive({ data, target }: MessageEvent<string | ArrayBuffer>): void {
    if (typeof data !== 'string') {
      terminal.write(new Uint8Array(data), () => target === socket && say({ drawn: data.byteLength }));
      return;
    }
    const message: ToPage = JSON.parse(data);
    if ('activity' in message) listener.activity(message.activity);
    // What came before it is drawn at the old size.
    else
      terminal.write('', () => {
        terminal.resize(message.repaint.cols, message.repaint.rows);
        refit();
      });
  }

  function connect(): void {
    const url = location.origin.replace(/^http/, 'ws') + withQuery('/api/terminal', address);
    socket = Object.assign(new WebSocket(url, [PROTOCOL, currentToken()]), {
      binaryType: 'arraybuffer',
      onmessage: receive,
      onopen() {
        listener.connected(true);
        offerRoom();
      },
      onclose() {
        listener.connected(false);
        timer = window.setTimeout(connect, RETRY_MS);
      },
    });
  }

  const observer = new ResizeObserver(() => {
    clearTimeout(resizing);
    resizing = window.setTimeout(offerRoom, RESIZE_MS);
  });
  observer.observe(element);
  connect();
  return {
    terminal,
    paste,
    /** Only a terminal that is shown alone gives the pane its size. */
    setSizing(isSo: boolean) {
      isSizing = isSo;
      offerRoom();
    },
    close() {
      observer.disconnect();
      for (const each of [timer, resizing]) clearTimeout(each);
      if (socket) Object.assign(socket, { onclose: null, onmessage: null }).close();
      terminal.dispose();
    },
  };
}
