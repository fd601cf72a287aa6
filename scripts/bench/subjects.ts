// What is timed: each installed hook of a host, with each kind of input.
import { randomUUID } from 'node:crypto';
import { HOOKED_HOSTS } from '@hive-mind/cli';
import { ourHooks } from '@hive-mind/installer';
import { briefsAtStartAlone } from '@hive-mind/shim-core/internal';
import { jsonLines } from '../testing/host-session.js';
import type { Sandbox } from '../testing/sandbox.js';
import { isNudge, sessionNumbered } from './conversation.js';
import { commonText, prose, unheardText } from './corpus.js';
import { LARGE_PROJECT, projectFolder, SMALL_PROJECT, sessionProjects } from './history.js';
import { longTranscript, TURN_LENGTHS } from './long-transcript.js';
import { pick, seededRandom } from './random.js';
import { NODE, quoted } from './seeded-store.js';
import { promptTarget, TARGETS } from './targets.js';

/** About 30 KB, which is near the most that a frame keeps. */
const LONG_PROMPT_WORDS = 4500;

export const COMMAND_HOSTS = HOOKED_HOSTS.filter((host) => host.kind !== 'plugin');
type Host = (typeof COMMAND_HOSTS)[number];

export interface Call {
  command: string;
  input: string;
}

export interface Subject {
  name: string;
  target?: number;
  /** A fresh call, and those that a host would have made before it. */
  next(): Call & { after?: Call[] };
}

export function emptyScript(box: Sandbox): Subject {
  const command = `${NODE} ${quoted(box.write('empty.cjs', ''))}`;
  return { name: 'empty Node script', next: () => ({ command, input: '{}' }) };
}

/** Gives prompts that were asked in that project of a seeded history. */
export function earlierPrompts(project: string, messages: number): () => string {
  const random = seededRandom(0);
  const own = sessionProjects(messages).flatMap((each, number) => (each === project ? number : []));
  return () => sessionNumbered(pick(random, own)).turns.find(({ prompt }) => !isNudge(prompt))?.prompt ?? '';
}

export function install(box: Sandbox, { id }: { id: string }): void {
  const installed = box.command('hive-mind', ['install', id]);
  if (installed.code !== 0) throw new Error(installed.stderr);
}

/** Another tool's prompt hook, which is given Claude Code's payloads. */
export function rivalSubjects(command: string, dir: string, messages: number): Subject[] {
  const random = seededRandom(0);
  const prompts = {
    'prompt that recalls': earlierPrompts(LARGE_PROJECT, messages),
    'prompt of new words': () => unheardText(random, 20),
  };
  const event = { hook_event_name: 'UserPromptSubmit', cwd: projectFolder(dir, LARGE_PROJECT) };
  return Object.entries(prompts).map(([name, prompt]) => ({
    name: `rival: ${name}`,
    next: () => ({
      command,
      input: JSON.stringify({ ...event, session_id: randomUUID(), prompt: prompt() }),
    }),
  }));
}

/** Installs the host's hooks. `dir` holds the projects of a history of `messages`. */
export function hookSubjects(box: Sandbox, host: Host, dir: string, messages: number): Subject[] {
  install(box, host);
  const commands = ourHooks(host, box.read(host.configPath(box.env)));
  const random = seededRandom(0);
  const askedBefore = (project: string) => earlierPrompts(project, messages);

  // A hook that install does not rehearse has no role, and goes by its script.
  const eventOf = (role: string) =>
    host.hooks.find((hook) => (hook.role ?? hook.script) === role)?.event ?? '';

  const endTranscriptWith = longTranscript(box, host.id, projectFolder(dir, LARGE_PROJECT));

  /** With `calls`, the turn made that many tool calls, and is the last of a long transcript. */
  function subject(
    role: string,
    name: string,
    prompt: () => string,
    {
      project = LARGE_PROJECT,
      calls = 0,
      isFirst = false,
      target = role === 'prompt' ? promptTarget(messages) : TARGETS.otherHooks,
    } = {},
  ): Subject[] {
    const next = () => {
      const turn = {
        sessionId: randomUUID(),
        turnId: randomUUID(),
        cwd: projectFolder(dir, project),
        prompt: prompt(),
        reply: prose(random, 100),
      };
      const short = () => host.transcript && box.write('turn.jsonl', jsonLines(host.transcript(turn)));
      const transcript = role === 'reply' && {
        transcript_path: calls > 0 ? endTranscriptWith?.(turn, calls) : short(),
      };
      const call = (event: string, changed = {}) => ({
        command: commands.find((hook) => hook.event === event)?.command ?? '',
        input: JSON.stringify({ ...host.payload(event, { ...turn, ...changed }), ...transcript }),
      });
      const hello = { turnId: randomUUID(), prompt: 'Hello.', reply: 'Hello.' };
      const greeting = isFirst ? [] : ['prompt', 'reply'].map((each) => call(eventOf(each), hello));
      const earlier: Record<string, Call[]> = {
        prompt: [call(eventOf('start')), ...greeting],
        reply: [call(eventOf('prompt'))],
      };
      return { ...call(eventOf(role)), after: earlier[role] };
    };
    return eventOf(role) ? [{ name: `${host.id}: ${name}`, target, next }] : [];
  }

  const known = askedBefore(LARGE_PROJECT);
  return [
    subject('prompt', 'prompt that recalls', known),
    subject('prompt', 'prompt of new words', () => unheardText(random, 20), { target: TARGETS.silence }),
    briefsAtStartAlone(host.traits)
      ? []
      : subject('prompt', 'first prompt, with the briefing', known, {
          isFirst: true,
          target: TARGETS.briefing,
        }),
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
    tool_name: 'Bash',
    tool_input: { command: 'git status && ls -la src' },
  });
  const call = { command: hook.command, input };
  return [{ name: `${host.id}: command that matches no trigger`, target: TARGETS.guard, next: () => call }];
}
