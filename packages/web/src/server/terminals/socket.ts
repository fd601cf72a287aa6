// The one way to a terminal. A terminal is a shell, so all is checked before the socket opens, and again while it is open.
import { type IncomingMessage, STATUS_CODES } from 'node:http';
import type { Duplex } from 'node:stream';
import { readBulletin, showPane } from '@hive-mind/mesh';
import { dataPath, describeError } from '@hive-mind/shim-core/internal';
import { HTTPException } from 'hono/http-exception';
import { WebSocketServer } from 'ws';
import { type AppOptions, explain } from '../app.js';
import { requireSameOrigin, requireToken } from '../guards.js';
import { lastChange } from '../health-api.js';
import { reachTerminal } from './api.js';
import { MAX_MESSAGE_BYTES, PROTOCOL } from './protocol.js';
import { Viewer } from './viewer.js';

const MAX_SOCKETS = 64;
const RECHECK_MS = 1000;
/** A phone that has gone to sleep says nothing, and would keep the pane at its own size. */
const PING_MS = 15_000;

export function terminalSockets({ folder, log, ...access }: AppOptions) {
  const server = new WebSocketServer({
    noServer: true,
    maxPayload: MAX_MESSAGE_BYTES,
    handleProtocols: () => PROTOCOL,
  });

  function admit({ headers, url = '' }: IncomingMessage) {
    requireSameOrigin(access, { ...headers, origin: headers.origin ?? '' });
    requireToken(access, headers['sec-websocket-protocol']?.split(',')[1]?.trim());
    const { pathname, searchParams } = new URL(url, 'http://localhost');
    const [project, peer] = [searchParams.get('project') ?? '', searchParams.get('peer') ?? ''];
    const terminal = pathname === '/api/terminal' ? reachTerminal(folder, project, peer) : undefined;
    const shown = terminal && showPane(terminal.pane);
    if (!terminal || !shown) throw new HTTPException(404);
    if (server.clients.size >= MAX_SOCKETS) throw new HTTPException(429);
    return { project, terminal, session: shown.session };
  }

  /** Ends the view once the peer is let go of, or the mesh is closed there. The database is opened only after a change. */
  function rechecker(viewer: Viewer, project: string): () => void {
    let seen = '';
    return () => {
      try {
        const stamp = `${readBulletin(folder.dataDir, project).version} ${lastChange(dataPath(folder.dataDir, 'config'))}`;
        if (!viewer.isPeers() || stamp === seen) return;
        seen = stamp;
        const now = reachTerminal(folder, project, viewer.terminal.peer.name);
        if (now?.owner.pid !== viewer.terminal.owner.pid) viewer.end();
        viewer.screen = folder.hosts.find(({ id }) => id === now?.peer.host)?.screen;
      } catch {
        viewer.end();
      }
    };
  }

  return (request: IncomingMessage, stream: Duplex, head: Buffer): void => {
    stream.on('error', () => {});
    try {
      const { project, terminal, session } = admit(request);
      server.handleUpgrade(request, stream, head, (socket) => {
        const recheck = rechecker(new Viewer(socket, terminal, session), project);
        let isHeard = true;
        const ping = () => {
          if (isHeard) socket.ping();
          else socket.terminate();
          isHeard = false;
        };
        const timers = [setInterval(recheck, RECHECK_MS), setInterval(ping, PING_MS)];
        socket
          .on('pong', () => {
            isHeard = true;
          })
          .on('close', () => timers.forEach(clearInterval));
        recheck();
      });
    } catch (error) {
      const [status = 500] = explain(error as Error) ?? [];
      if (status === 500) log.error(describeError(error), { route: '/api/terminal' });
      stream.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n`);
    }
  };
}
