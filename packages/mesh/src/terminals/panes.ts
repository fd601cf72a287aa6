import { tmux } from './tmux.js';

export interface Pane {
  socket: string;
  /** The server's pid. A pane's id is used again by the next server on that socket. */
  server: number;
  id: string;
  /** We started its server, which has no other. */
  isOurs?: boolean;
}

export interface ShownPane {
  pane: Pane;
  /** The process that tmux started in it. */
  pid: number;
  session: string;
  folder: string;
}

export const PANE_FORMAT =
  '#{pid}\t#{pane_id}\t#{pane_pid}\t#{session_id}\t#{socket_path}\t#{pane_current_path}';

export function readPane(line: string): ShownPane {
  const [server, id = '', pid, session = '', socket = '', folder = ''] = line.replace(/\n$/, '').split('\t');
  return { pane: { socket, server: Number(server), id }, pid: Number(pid), session, folder };
}

export const listPanes = (socket: string): ShownPane[] =>
  (tmux(['-S', socket, 'list-panes', '-a', '-F', PANE_FORMAT]) ?? '')
    .split('\n')
    .filter(Boolean)
    .map(readPane);

export const isSamePane = (one?: Pane, other?: Pane): boolean =>
  one !== undefined && one.server === other?.server && one.id === other.id;

/** The pane as it is now, if it is still there. */
export const showPane = (pane: Pane): ShownPane | undefined =>
  listPanes(pane.socket).find((shown) => isSamePane(shown.pane, pane));

export const paneIn = ({ pane }: { pane: string | null }): Pane | undefined =>
  pane ? JSON.parse(pane) : undefined;

export function paneOfEnvironment(): Pane | undefined {
  const { TMUX = '', TMUX_PANE: id = '' } = process.env;
  const [, socket, server] = /^(.+),(\d+),/.exec(TMUX) ?? [];
  return socket && /^%\d+$/.test(id) ? { socket, server: Number(server), id } : undefined;
}

/** Where the user's own tmux listens, unless they have told it otherwise. */
export const usualSocket = (): string =>
  `${process.env.TMUX_TMPDIR || '/tmp'}/tmux-${process.getuid?.()}/default`;
