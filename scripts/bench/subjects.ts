// What is timed: each installed hook of a host, with each kind of input.
import { randomUUID } from 'node:crypto';
import { HOOKED_HOSTS } from '@hive-mind/cli';
import { ourHooks } from '@hive-mind/installer';
import type { Sandbox } from '../testing/sandbox.js';
import { isNudge, sessionNumbered } from './conversation.js';
import { commonText, prose, unheardText } from './corpus.js';
import { LARGE_PROJECT, projectFolder, SMALL_PROJECT, sessionProjects } from './history.js';
import { longTranscript, TURN_LENGTHS } from './long-transcript.js';
import { pick, seededRandom } from './random.js';
import { NODE, quoted } from './seeded-store.js';
import { GUARD_TARGET, hookTarget } from './targets.js';

/** About 30 KB, which is near the most that a frame keeps. */
const LONG_PROMPT_WORDS = 4500;
const COMES_AFTER: Record<string, string> = { prompt: 'start', reply: 'prompt' };

export const COMMAND_HOSTS = HOOKED_HOSTS.filter((host) => host.kind !== 'plugin');
type Host = (typeof COMMAND_HOSTS)[number];

export interface Call {
  command: string;
  input: string;
}

export interface Subject {
  name: string;
  target?: number;
  /** A fresh call, and the one that a host would have made before it. */
  next(): Call & { after?: Call };
}

export function emptyScript(box: Sandbox): Subject {
  const command = `${NODE} ${quoted(box.write('empty.cjs', ''))}`;
  return { name: 'empty Node script', next: () => ({ command, input: '{}' }) };
}

/** Installs the host's hooks. `dir` holds the projects of a history of `messages`. */
export function hookSubjects(box: Sandbox, host: Host, dir: string, messages: number): Subject[] {
  const installed = box.command('hive-mind', ['install', host.id]);
  if (installed.code !== 0) throw new Error(installed.stderr);
  const commands = ourHooks(host, box.read(host.configPath(box.env)));
  const random = seededRandom(0);
  const sessions = sessionProjects(messages).map((project, number) => ({ project, number }));

  function askedBefore(project: string): () => string {
    const own = sessions.filter((session) => session.project === project);
    return () => {
      const { turns } = sessionNumbered(pick(random, own).number);
      return turns.find(({ prompt }) => !isNudge(prompt))?.prompt ?? '';
    };
  }

  // A hook that install does not rehearse has no role, and goes by its script.
  const eventOf = (role: string) =>
    host.hooks.find((hook) => (hook.role ?? hook.script) === role)?.event ?? '';

  const endTranscriptWith = longTranscript(box, host.id, projectFolder(dir, LARGE_PROJECT));

  /** With `calls`, the turn made that many tool calls, and is the last of a long transcript. */
  function subject(
    role: string,
    name: string,
    prompt: () => string,
    { project = LARGE_PROJECT, calls = 0 } = {},
  ): Subject[] {
    const next = () => {
      const turn = {
        sessionId: randomUUID(),
        turnId: randomUUID(),
        cwd: projectFolder(dir, project),
        prompt: prompt(),
        reply: prose(random, 100),
      };
      const transcript = calls > 0 && { transcript_path: endTranscriptWith?.(turn, calls) };
      const call = (event: string) => ({
        command: commands.find((hook) => hook.event === event)?.command ?? '',
        input: JSON.stringify({ ...host.payload(event, turn), ...transcript }),
      });
      const earlier = COMES_AFTER[role];
      return { ...call(eventOf(role)), after: earlier ? call(eventOf(earlier)) : undefined };
    };
    return eventOf(role) ? [{ name: `${host.id}: ${name}`, target: hookTarget(role, messages), next }] : [];
  }

  const known = askedBefore(LARGE_PROJECT);
  return [
    subject('prompt', 'prompt that recalls', known),
    subject('prompt', 'prompt of new words', () => unheardText(random, 20)),
    subject('prompt', 'prompt of common words', () => commonText(random, 20)),
    subject('prompt', 'very long prompt', () => `${prose(random, LONG_PROMPT_WORDS)}\n${known()}`),
    subject('prompt', 'prompt in a small project', askedBefore(SMALL_PROJECT), { project: SMALL_PROJECT }),
    subject('start', 'session start', () => ''),
    subject('reply', 'end of turn', known),
    ...Object.entries(endTranscriptWith ? TURN_LENGTHS : {}).map(([length, calls]) =>
      subject('reply', `end of a ${length} turn, 50 MB transcript`, known, { calls }),
    ),
    subject('pre-compact', 'before compaction', () => ''),
  ].flat();
}

/** Gives the large project a trigger, and times the hook before a command that it does not name. */
export function guardSubjects(box: Sandbox, host: Host, dir: string): Subject[] {
  const cwd = projectFolder(dir, LARGE_PROJECT);
  const [{ event = '', script = '' } = {}] = host.variants?.guardRules?.hooks ?? [];
  box.command('hive-mind', ['rules', 'add', 'Use pnpm here.', '--command', 'npm install', '--yes'], { cwd });
  const hook = ourHooks(host, box.read(host.configPath(box.env))).find((each) => each.script === script);
  if (!hook?.command) throw new Error(`${host.name} was given no rule guard.`);
  const turn = { sessionId: randomUUID(), turnId: randomUUID(), cwd, prompt: '', reply: '' };
  const input = JSON.stringify({
    ...host.payload(event, turn),
    tool_input: { command: 'git status && ls -la src' },
  });
  const call = { command: hook.command, input };
  return [{ name: `${host.id}: command that matches no trigger`, target: GUARD_TARGET, next: () => call }];
}
