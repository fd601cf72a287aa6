import { ourHooks } from '@hive-mind/installer';
import { host as claudeCode } from '../../../packages/claude-code-hooks/src/host.js';
import { host as codex } from '../../../packages/codex-hooks/src/host.js';
import { jsonLines } from '../../testing/host-session.js';
import type { Ran, Sandbox } from '../../testing/sandbox.js';
import type { Session } from './turns.js';

const HOSTS = { 'claude-code': claudeCode, codex };

function outputOf(what: string, { code, stdout, stderr }: Ran): string {
  if (code !== 0) throw new Error(`${what} exited with ${code}: ${stderr}`);
  return stdout.trim();
}

/** A person's machine with one checkout, on which we play the part of the hosts. */
export class Machine {
  readonly cwd: string;

  constructor(
    private readonly box: Sandbox,
    remote: string,
  ) {
    this.cwd = box.repo('repo', remote);
    // A checkout that is younger than a transcript would be taken for another project at the same path.
    const env = { GIT_COMMITTER_DATE: '2020-01-01T00:00:00Z' };
    const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
    const commit = [...identity, 'commit', '--allow-empty', '-m', 'start'];
    outputOf('git commit', box.run('git', commit, { cwd: this.cwd, env }));
    for (const folder of ['.claude', '.codex']) box.folder(folder);
  }

  hiveMind(...args: string[]): string {
    return this.pipeTo('', ...args);
  }

  pipeTo(input: string, ...args: string[]): string {
    return outputOf(
      `hive-mind ${args.join(' ')}`,
      this.box.command('hive-mind', args, { cwd: this.cwd, input }),
    );
  }

  checkOut(branch: string | undefined): void {
    this.box.write(`${this.cwd}/.git/HEAD`, `ref: refs/heads/${branch || 'main'}\n`);
  }

  /** Writes a session's first records where its host keeps them, and gives the path. */
  writeTranscript({ host, id, startedAt, records }: Session, count: number): string {
    const day = startedAt.slice(0, 10).replaceAll('-', '/');
    const path =
      host === 'codex'
        ? `.codex/sessions/${day}/rollout-${startedAt.slice(0, 19).replaceAll(':', '-')}-${id}.jsonl`
        : `.claude/projects/${this.cwd.replace(/[^A-Za-z0-9]/g, '-')}/${id}.jsonl`;
    return this.box.write(path, jsonLines(records.slice(0, count)));
  }

  /** Runs the hooks that are installed for an event, and gives what they add to the model's context. */
  runHooks(hostId: Session['host'], event: string, fields: object): string {
    const { box, cwd } = this;
    const host = HOSTS[hostId];
    const input = JSON.stringify({ hook_event_name: event, cwd, ...fields });
    return ourHooks(host, box.read(host.configPath(box.env)))
      .filter((hook) => hook.event === event && hook.command && !hook.entry.asyncRewake)
      .map(({ command }) => outputOf(command, box.run(command, [], { cwd, input, shell: true })))
      .map((output) => (output && JSON.parse(output).hookSpecificOutput?.additionalContext) || '')
      .join('');
  }
}
