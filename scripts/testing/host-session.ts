import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { quoteForShell } from '@hive-mind/shim-core/internal';
import type { Ran, RunOptions, Sandbox } from './sandbox.js';

export interface Turn {
  id: string;
  at: Date;
  prompt: string;
  reply?: string;
  file?: string;
  command?: string;
}

export interface SessionFacts {
  id: string;
  cwd: string;
  home: string;
  transcriptPath: string;
  turns: Turn[];
}

export type Payload = { hook_event_name: string } & Record<string, unknown>;

/** How a host behaves, written from its contract and samples, and never from our own description of it. */
export interface HostFixture {
  id: string;
  program: string;
  versionOutput: string;
  namesNoTurns?: boolean;
  /** Injected text lasts for one turn, so every prompt brings the briefing. */
  dropsInjections?: boolean;
  /** Relative to the home folder. */
  configPath: string;
  /** A config that holds a setting and another tool's hook, whose command is `other-tool`. */
  foreignConfig: object;
  start(session: SessionFacts): Payload[];
  prompt(session: SessionFacts, turn: Turn): Payload[];
  reply(session: SessionFacts, turn: Turn): Payload[];
  compact(session: SessionFacts): Payload[];
  transcriptPath(session: Omit<SessionFacts, 'transcriptPath'>): string;
  /** The files that the host has written by now, by path. */
  history(session: SessionFacts): Record<string, string | Buffer>;
  /** What reaches the model. Throws if the host would not accept this output for this event. */
  accept(event: string, stdout: string): string;
  /** For a plugin: the command, by event, of a driver that loads it and plays the host. It is given the payload on stdin. */
  ourCommands?(box: Sandbox): Record<string, string>;
  /** What the user must do after install before the host runs the hooks. */
  approve?(box: Sandbox): void;
}

export const jsonLines = (records: unknown[]): string =>
  records.map((record) => `${JSON.stringify(record)}\n`).join('');

/** Gives a host's sample payloads, from the `fixtures` beside `module`, each moved into a session by `place`. */
export function samples(module: string, place: (session: SessionFacts) => object) {
  return (name: string, session: SessionFacts, fields: object = {}): Payload => ({
    ...JSON.parse(readFileSync(new URL(`fixtures/${name}.json`, module), 'utf8')),
    ...place(session),
    ...fields,
  });
}

export const inClaudeSession = ({ id, cwd, transcriptPath }: SessionFacts): object => ({
  session_id: id,
  cwd,
  transcript_path: transcriptPath,
});

/** For each event, the command of a driver that plays the host against an installed plugin. */
export function pluginCommands(driver: URL, plugin: string, events: string[]): Record<string, string> {
  const quoted = (path: string) => (process.platform === 'win32' ? `"${path}"` : quoteForShell(path));
  const command = [process.execPath, fileURLToPath(driver), plugin].map(quoted).join(' ');
  return Object.fromEntries(events.map((event) => [event, command]));
}

/** Our command for each event, as a host reads them from its config. */
export function installedCommands(box: Sandbox, fixture: HostFixture): Record<string, string> {
  if (fixture.ourCommands) return fixture.ourCommands(box);
  type Entry = { command?: string; hooks?: Entry[] };
  const { hooks = {} } = JSON.parse(box.read(fixture.configPath).trim()) as {
    hooks?: Record<string, Entry[]>;
  };
  return Object.fromEntries(
    Object.entries(hooks).flatMap(([event, list]) =>
      list
        .flatMap((item) => item.hooks ?? item)
        .flatMap(({ command }) => (command?.includes('hive-mind') ? [[event, command]] : [])),
    ),
  );
}

export function install(box: Sandbox, fixture: HostFixture, ...flags: string[]): Record<string, string> {
  const { code, stderr } = box.command(`${fixture.id}-hooks`, ['install', ...flags]);
  if (code !== 0) throw new Error(stderr);
  fixture.approve?.(box);
  return installedCommands(box, fixture);
}

/** Plays a host's side of one session against the installed commands. Each method gives what was injected. */
export class HostSession implements SessionFacts {
  readonly id: string = randomUUID();
  readonly turns: Turn[] = [];
  readonly home: string;
  readonly transcriptPath: string;
  /** Every line that a hook printed. */
  output = '';

  constructor(
    private readonly box: Sandbox,
    private readonly fixture: HostFixture,
    readonly commands: Record<string, string>,
    readonly cwd: string,
    public options: RunOptions = {},
  ) {
    this.home = box.home;
    this.transcriptPath = fixture.transcriptPath(this);
  }

  run(payload: Payload, options: RunOptions = {}): Ran | undefined {
    const command = this.commands[payload.hook_event_name];
    return command === undefined
      ? undefined
      : this.box.run(command, [], {
          input: JSON.stringify(payload),
          ...this.options,
          ...options,
          shell: true,
        });
  }

  fire(payloads: Payload[]): string {
    const injected = payloads.map((payload) => {
      const ran = this.run(payload);
      if (!ran) return '';
      // Hermes has no other way to show a warning.
      if (ran.code !== 0 || (ran.stderr && !/^hive-mind keeps failing.*\n$/.test(ran.stderr)))
        throw new Error(`${payload.hook_event_name} exited with ${ran.code}: ${ran.stderr}`);
      this.output += ran.stdout;
      return this.fixture.accept(payload.hook_event_name, ran.stdout);
    });
    return injected.filter(Boolean).join('\n');
  }

  start(): string {
    return this.fire(this.fixture.start(this));
  }

  /** The briefing of a new session, from the last event that brings one before the model speaks. */
  open(): string {
    const atStart = this.start();
    return this.prompt('hi') || atStart;
  }

  /** Begins a turn and fires nothing. */
  begin(prompt: string): Turn {
    const turn = { id: randomUUID(), at: new Date(), prompt };
    this.turns.push(turn);
    return turn;
  }

  prompt(text: string): string {
    return this.fire(this.fixture.prompt(this, this.begin(text)));
  }

  reply(text: string, activity: Pick<Turn, 'file' | 'command'> = {}): string {
    const turn = Object.assign(this.turns.at(-1) ?? this.begin(''), { reply: text }, activity);
    this.saveHistory();
    return this.fire(this.fixture.reply(this, turn));
  }

  turn(prompt: string, reply: string): string {
    return this.prompt(prompt) + this.reply(reply);
  }

  /** A turn that no hook saw. */
  unseenTurn(prompt: string, reply: string): void {
    this.begin(prompt).reply = reply;
    this.saveHistory();
  }

  compact(): string {
    return this.fire(this.fixture.compact(this));
  }

  saveHistory(): void {
    for (const [path, text] of Object.entries(this.fixture.history(this))) this.box.write(path, text);
  }
}

/** `accept` for hosts that speak Claude Code's dialect. Only the events named may print anything. */
export function acceptClaudeOutput(injecting: string[], event: string, stdout: string): string {
  if (stdout === '') return '';
  const { hookSpecificOutput, systemMessage: _, ...unknown } = JSON.parse(stdout);
  const isMisnamed = hookSpecificOutput && hookSpecificOutput.hookEventName !== event;
  if (!injecting.includes(event) || isMisnamed || Object.keys(unknown).length > 0)
    throw new Error(`${event} must not print ${stdout}`);
  return hookSpecificOutput?.additionalContext ?? '';
}
