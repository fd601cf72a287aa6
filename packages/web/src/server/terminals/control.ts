// One pane, through tmux's control mode. Unlike a terminal that is attached, it has no key that leads to another pane.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { createInterface } from 'node:readline';
import type { Pane } from '@hive-mind/mesh';

const KEYS_PER_COMMAND = 256;

export interface PaneListener {
  output(bytes: Buffer): void;
  layout(): void;
  end(): void;
}

type OnReply = (values: string[], lines: string[]) => void;

/** tmux writes a backslash, and each control character, in octal. */
const unescaped = (text: string) =>
  text.replace(/\\([0-7]{3})/g, (_, octal) => String.fromCharCode(Number.parseInt(octal, 8)));

export class PaneControl {
  private readonly tmux;
  private readonly awaited = new Map<string, OnReply>();
  /** The reply that is being read, and the line that will end it. No text in a pane can guess that line. */
  private reply?: { guard: string; lines: string[] };
  private onNextReply?: (lines: string[]) => void;

  constructor(
    private readonly pane: Pane,
    session: string,
    private readonly listener: PaneListener,
  ) {
    this.tmux = spawn('tmux', ['-u', '-S', pane.socket, '-C', 'attach-session', '-E', '-t', session], {
      env: { ...process.env, TMUX: undefined },
      stdio: ['pipe', 'pipe', 'ignore'],
    });
    this.tmux
      .on('error', listener.end)
      .on('exit', listener.end)
      .stdin.on('error', () => {});
    // A line may end in the middle of a character, so bytes stay bytes.
    createInterface({ input: this.tmux.stdout.setEncoding('latin1') }).on('line', (line) => this.read(line));
  }

  private read(line: string): void {
    const [output, { reply }] = [`%output ${this.pane.id} `, this];
    if (reply && line !== `%end${reply.guard}` && line !== `%error${reply.guard}`) reply.lines.push(line);
    else if (reply) this.endReply(reply.lines);
    else if (line.startsWith(output))
      this.listener.output(Buffer.from(unescaped(line.slice(output.length)), 'latin1'));
    else if (line.startsWith('%begin ')) this.reply = { guard: line.slice('%begin'.length), lines: [] };
    else if (line.startsWith('%layout-change ')) this.listener.layout();
    else if (line.startsWith('%exit')) this.listener.end();
  }

  private endReply(lines: string[]): void {
    const { onNextReply } = this;
    const [id = '', ...values] = lines[0]?.split(' ') ?? [];
    const onReply = this.awaited.get(id);
    this.awaited.delete(id);
    [this.reply, this.onNextReply] = [undefined, onReply && ((captured) => onReply(values, captured))];
    onNextReply?.(lines.map((line) => Buffer.from(line, 'latin1').toString()));
  }

  run(command: string): void {
    this.tmux.stdin.write(`${command}\n`);
  }

  /** Reads some of tmux's variables and the pane's text at one moment, which falls between two pieces of its output. */
  capture(variables: readonly string[], flags: string, onReply: OnReply): void {
    const [id, target] = [randomUUID(), `-t ${this.pane.id}`];
    this.awaited.set(id, onReply);
    this.run(
      `display-message -p ${target} '${id} ${variables.map((name) => `#{${name}}`).join(' ')}' ; capture-pane -p ${flags} ${target}`,
    );
  }

  /** In copy mode a key would be tmux's, and a synchronized pane would hand it to its neighbours. */
  sendKeys(keys: string): void {
    const [target, bytes] = [`-t ${this.pane.id}`, Buffer.from(keys).toString('hex').match(/../g) ?? []];
    for (let at = 0; at < bytes.length; at += KEYS_PER_COMMAND) {
      const send = `copy-mode -q ${target} ; send-keys -H ${target} ${bytes.slice(at, at + KEYS_PER_COMMAND).join(' ')}`;
      this.run(`if-shell -F ${target} '#{pane_synchronized}' '' '${send}'`);
    }
  }

  /** While it is paused, the pane runs on and tmux keeps nothing for us. */
  setPaused(isPaused: boolean): void {
    this.run(`refresh-client -A '${this.pane.id}:${isPaused ? 'pause' : 'continue'}'`);
  }

  close(): void {
    this.tmux.stdin.end();
  }
}
