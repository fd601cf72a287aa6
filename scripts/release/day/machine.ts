import { join } from 'node:path';
import { jsonLines } from '../../testing/host-session.js';
import { toolResult } from '../../testing/kept-home.js';
import type { Ran, RunOptions, Sandbox } from '../../testing/sandbox.js';
import { REPOSITORIES } from './texts.js';

export interface Turn {
  prompt: string;
  /** It is sent while the model is at work on the first. */
  midTurnPrompt?: string;
  reply: string;
  env?: RunOptions['env'];
}

function succeeded(what: string, ran: Ran): Ran {
  if (ran.code !== 0) throw new Error(`${what} failed: ${ran.stderr}`);
  return ran;
}

/** A home, as its user and its hosts reach it. Everything happens in the shop unless a folder is given. */
export class Machine {
  readonly cwd: string;

  constructor(readonly box: Sandbox) {
    for (const [folder, remote] of Object.entries(REPOSITORIES)) box.repo(folder, remote);
    this.cwd = box.path('shop');
  }

  command(name: string, args: string[], options?: RunOptions): Ran['json'] {
    const ran = this.box.command(name, [...args, '--json'], { cwd: this.cwd, ...options });
    return succeeded(args.join(' '), ran).json;
  }

  hiveMind(args: string[], options?: RunOptions): Ran['json'] {
    return this.command('hive-mind', args, options);
  }

  /** Calls a tool as Codex's agent would. */
  tool(name: string, args: object): Ran['json'] {
    return toolResult(
      this.hiveMind(['mcp', 'call', name, '--host', 'codex', '--args', JSON.stringify(args)]),
    );
  }

  /** Runs an installed hook. */
  hook(host: string, script: string, payloads: object[], env?: RunOptions['env']): void {
    const launcher = join(this.box.dataDir, 'bin', 'hive-mind-hook');
    succeeded(script, this.box.run('sh', [launcher, host, script], { input: jsonLines(payloads), env }));
  }

  /** Writes Claude Code's transcript of a session with one turn, and gives its path. */
  transcript(session: string, { prompt, midTurnPrompt, reply }: Turn): string {
    const said = { sessionId: session, cwd: this.cwd, timestamp: new Date().toISOString() };
    const edit = { type: 'tool_use', name: 'Edit', input: { file_path: this.box.path('shop/src/cart.ts') } };
    const queued = { type: 'queued_command', commandMode: 'prompt', prompt: midTurnPrompt };
    const records = [
      { type: 'user', promptId: `${session}-1`, message: { content: prompt } },
      { type: 'assistant', message: { content: [edit], stop_reason: 'tool_use' } },
      ...(midTurnPrompt ? [{ type: 'attachment', attachment: queued }] : []),
      { type: 'assistant', message: { content: [{ type: 'text', text: reply }], stop_reason: 'end_turn' } },
    ];
    const lines = jsonLines(records.map((record) => ({ ...said, ...record })));
    return this.box.write(`.claude/projects/shop/${session}.jsonl`, lines);
  }

  /** Plays a session with one turn through the installed hooks. */
  turn(host: 'claude-code' | 'codex', session: string, turn: Turn): void {
    const ofHost =
      host === 'codex'
        ? { turn_id: `${session}-1` }
        : { prompt_id: `${session}-1`, transcript_path: this.transcript(session, turn) };
    const fire = (hook_event_name: string, script: string, fields: object = {}) =>
      this.hook(
        host,
        script,
        [{ hook_event_name, session_id: session, cwd: this.cwd, ...ofHost, ...fields }],
        turn.env,
      );

    for (const prompt of [turn.prompt, turn.midTurnPrompt])
      if (prompt) fire('UserPromptSubmit', 'user-prompt-submit', { prompt });
    fire('Stop', 'stop', { last_assistant_message: turn.reply });
    fire('PreCompact', 'pre-compact');
  }
}
