// What a turn's tool calls did. Of their output, only a commit's line and the lines that identify an error are kept.
import { stripVTControlCharacters } from 'node:util';
import {
  type Aside,
  clip,
  oneLine,
  redact,
  type TurnActivity,
  withinCheckout,
} from '@hive-mind/shim-core/internal';

/** One call that edits files or runs a command. */
export interface Step {
  id: string;
  files?: string[];
  command?: string;
  /** It was refused, or is an edit that failed. */
  didNotHappen?: boolean;
  hasPassed?: boolean;
  error?: string;
  commits?: string[];
  timestamp?: string;
}

const SCANNED_CHARS_PER_END = 4000;
const ERROR_LINES = 4;
const LINE_CHARS = 200;
const MAX_FAILURES = 10;
const MENDING_STEPS = 12;
const NAMES_AN_ERROR =
  /error|exception|\bfail|fatal|panic|\bERR|denied|refused|not found|no such|cannot|can't|could not|unable to|undefined|unknown|invalid|timed out|[✗✖×]|\.\w+:\d+:/i;
const REPORTS_NO_ERROR = /\b(?:0|no) (?:error|fail)|^(?:[✓✔]|\(pass\)|ok\b|(?:--- )?PASS|=== RUN|hint:)/i;

function errorIn(output: string): string {
  const ends = [
    output.slice(0, SCANNED_CHARS_PER_END),
    output.slice(SCANNED_CHARS_PER_END).slice(-SCANNED_CHARS_PER_END),
  ];
  const isCut = output.length > 2 * SCANNED_CHARS_PER_END;
  // A secret is known by what stands around it, so it is sought before lines are picked, and no line is cut in two.
  const scanned = isCut ? `${ends[0]?.replace(/.*$/, '')}${ends[1]?.replace(/^.*/, '')}` : output;
  const lines = [...new Set(redact(stripVTControlCharacters(scanned)).split('\n').map(oneLine))].filter(
    Boolean,
  );
  const named = lines.filter((line) => NAMES_AN_ERROR.test(line) && !REPORTS_NO_ERROR.test(line));
  const kept =
    named.length > 0
      ? named.slice(0, ERROR_LINES)
      : lines.filter((_, at) => at === 0 || at === lines.length - 1);
  return kept.map((line) => clip(line, LINE_CHARS)).join('\n');
}

/** Git announces a commit as `[main 1a2b3c4] Subject`. A quiet one shows only in a log line with the command's own subject. */
function commitsIn(command: string, output: string): string[] {
  if (!command.includes('git') || !/\b(?:commit|cherry-pick|revert)\b/.test(command)) return [];
  const found = (pattern: RegExp) =>
    [...output.matchAll(pattern)].map(([, hash, subject = '']) => ({ hash, subject }));
  const announced = found(/^\[[^\]\n]{1,200} ([\da-f]{7,40})\] (.+)$/gm);
  const logged = () =>
    found(/^([\da-f]{7,40}) (?:\(HEAD[^)\n]*\) )?(.{8,})$/gm).filter(({ subject }) =>
      command.includes(subject),
    );
  return (announced.length > 0 ? announced : logged().slice(0, 1)).map(
    ({ hash, subject }) => `${hash} ${subject}`,
  );
}

/** Notes how a command ended. One that fails in silence, as a search with no match does, tells nothing. */
export function endCommand(step: Step, hasPassed: boolean, output: string, timestamp?: string): void {
  const commits = commitsIn(step.command ?? '', output);
  Object.assign(step, { hasPassed, timestamp, commits, error: hasPassed ? undefined : errorIn(output) });
}

export function activityOf(steps: Step[]): Required<TurnActivity> {
  const done = steps.filter(({ didNotHappen }) => !didNotHappen);
  return {
    files: done.flatMap(({ files = [] }) => files),
    commands: done.flatMap(({ command }) => command ?? []),
  };
}

const shown = (command = '') => clip(oneLine(redact(command)), LINE_CHARS);

function describeFailure({ command, error }: Step, between: Step[] | undefined, cwd: string): string {
  const failure = `Failed: ${shown(command)}\n${error}`;
  if (!between) return failure;
  const { files, commands } = activityOf(between.filter((step) => step.command !== command));
  const latest = (list: string[]) => [...new Set(list)].slice(-MENDING_STEPS);
  const mend = [
    ...latest(files).map((file) => `edited ${withinCheckout(file, cwd)}`),
    ...latest(commands).map((each) => `ran ${shown(each)}`),
  ];
  return [failure, mend.length > 0 ? 'It passed after:' : 'It passed when it was run again.', ...mend].join(
    '\n',
  );
}

/** Each failure once, with the steps up to its command's next pass, if there was one. */
function failuresIn(steps: Step[]): { step: Step; pass?: Step; between?: Step[] }[] {
  const told = new Set<string>();
  return steps.flatMap((step, at) => {
    if (!step.error) return [];
    const end = steps.findIndex(
      (later, index) => index > at && later.hasPassed && later.command === step.command,
    );
    const name = `${end} ${step.command} ${step.error.replace(/\d+/g, '')}`;
    if (told.has(name)) return [];
    told.add(name);
    return end === -1 ? { step } : { step, pass: steps[end], between: steps.slice(at + 1, end) };
  });
}

/** A turn's failures and commits. A failure of the turn `before` is told again if this one mended it. */
export function asidesOfSteps(
  steps: Step[],
  cwd: string,
  before?: { turnId: string; steps: Step[] },
): Aside[] {
  const failures = failuresIn([...(before?.steps ?? []), ...steps])
    .filter(({ step, pass = step }) => steps.includes(pass))
    .sort((a, b) => Number(!a.pass) - Number(!b.pass))
    .slice(0, MAX_FAILURES)
    .map(({ step, pass, between }): Aside => {
      const text = describeFailure(step, between, cwd);
      const failure = { kind: 'failure', text, key: step.id, timestamp: step.timestamp } as const;
      return steps.includes(step)
        ? failure
        : { ...failure, timestamp: pass?.timestamp, earlierTurnId: before?.turnId };
    });
  const commits = steps.flatMap(({ commits = [], timestamp }) =>
    commits.map((text): Aside => ({ kind: 'commit', text, timestamp })),
  );
  return [...failures, ...commits];
}
