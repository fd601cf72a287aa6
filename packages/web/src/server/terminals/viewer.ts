// One browser's view of one terminal. Nothing that passes through here is stored or logged.
import { activityIn, type HostScreen, isInFront, pasteInto, screenOf, type Terminal } from '@hive-mind/mesh';
import { parseObject } from '@hive-mind/shim-core/internal';
import type { WebSocket } from 'ws';
import { z } from 'zod';
import { PaneControl } from './control.js';
import type { Size, ToPage } from './protocol.js';
import { repaintOf, STATE, WITH_HISTORY } from './repaint.js';

/** A browser that is this far behind gets no more. Once it has caught up, it gets the screen as it is then. */
const MAX_UNDRAWN_BYTES = 2 ** 19;
/** After output, the screen is read for what the agent is doing. */
const LOOK_AFTER_MS = 500;
const LEAVES_ALTERNATE_SCREEN = '\x1b[?1049l';

const side = z.number().int().min(2).max(1000);
const FROM_PAGE = z.union([
  z.strictObject({ keys: z.string() }),
  z.strictObject({ paste: z.string() }),
  z.strictObject({ room: z.strictObject({ cols: side, rows: side }).nullable() }),
  z.strictObject({ drawn: z.number().min(0) }),
]);

export class Viewer {
  private readonly control: PaneControl;
  private undrawn = 0;
  private state: 'repainting' | 'live' | 'behind' = 'live';
  private look?: NodeJS.Timeout;
  /** It is known once the peer's host is. */
  screen?: HostScreen;

  constructor(
    private readonly socket: WebSocket,
    readonly terminal: Terminal,
    session: string,
  ) {
    this.control = new PaneControl(terminal.pane, session, {
      output: (bytes) => this.forward(bytes),
      layout: () => this.repaint(),
      end: () => this.end(),
    });
    socket
      .on('message', (data) => this.receive(String(data)))
      .on('close', () => this.end())
      .on('error', () => this.end());
    this.repaint();
  }

  /** Asked before anything passes, since what follows an agent in its pane is the user's shell. */
  isPeers(): boolean {
    const isSo = this.socket.readyState === this.socket.OPEN && isInFront(this.terminal);
    if (!isSo) this.end();
    return isSo;
  }

  end(): void {
    clearTimeout(this.look);
    this.control.close();
    this.socket.close();
  }

  private say(message: ToPage): void {
    this.socket.send(JSON.stringify(message));
  }

  private draw(bytes: Buffer): void {
    this.socket.send(bytes);
    this.undrawn += bytes.length;
    this.look ??= setTimeout(() => this.tellActivity(), LOOK_AFTER_MS);
    if (Math.max(this.undrawn, this.socket.bufferedAmount) < MAX_UNDRAWN_BYTES) return;
    this.state = 'behind';
    this.control.setPaused(true);
  }

  private forward(bytes: Buffer): void {
    if (this.state !== 'live' || !this.isPeers()) return;
    this.draw(bytes);
    // A browser that came late has never seen the screen that returns.
    if (bytes.includes(LEAVES_ALTERNATE_SCREEN)) this.repaint();
  }

  private repaint(): void {
    if (this.state !== 'live') return;
    this.state = 'repainting';
    this.control.capture(STATE, WITH_HISTORY, (values, lines) => {
      if (!this.isPeers()) return;
      const { size, bytes } = repaintOf(values, lines);
      this.state = 'live';
      this.say({ repaint: size });
      this.draw(bytes);
    });
  }

  private tellActivity(): void {
    this.look = undefined;
    this.control.capture(['cursor_y'], '', ([row], lines) =>
      this.say({ activity: activityIn(screenOf(lines, Number(row)), this.screen) ?? null }),
    );
  }

  /** A session with other panes is the user's own, and keeps its size. */
  private offer(room: Size | null): void {
    const isAlone = '#{==:#{session_windows}.#{window_panes},1.1}';
    const resize = room && `refresh-client -f !ignore-size ; refresh-client -C ${room.cols}x${room.rows}`;
    this.control.run(
      resize
        ? `if-shell -F -t ${this.terminal.pane.id} '${isAlone}' '${resize}'`
        : 'refresh-client -f ignore-size',
    );
  }

  private catchUp(drawn: number): void {
    this.undrawn = Math.max(0, this.undrawn - drawn);
    if (this.state !== 'behind' || this.undrawn + this.socket.bufferedAmount > 0) return;
    this.state = 'live';
    this.control.setPaused(false);
    this.repaint();
  }

  private receive(text: string): void {
    const { data: message } = FROM_PAGE.safeParse(parseObject(text));
    if (!message || !this.isPeers()) return;
    if ('drawn' in message) this.catchUp(message.drawn);
    else if ('room' in message) this.offer(message.room);
    else if ('keys' in message) this.control.sendKeys(message.keys);
    else pasteInto(this.terminal.pane, message.paste);
  }
}
