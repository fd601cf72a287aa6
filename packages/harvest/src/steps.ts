// What a turn's tool calls did. Of their output, only a commit's line and the lines that identify an error are kept.
import { errorIn, failureText } from '@hive-mind/core';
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

const LINE_CHARS = 200;
const MAX_FAILURES = 10;
const MENDING_STEPS = 12;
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

interface Failed {
  step: Step;
  pass?: Step;
  /** There are none if what passed was a changed command. */
  between?: Step[];
}

function describeFailure({ step: { command, error = '' }, pass, between }: Failed, cwd: string): string {
  if (!between)
    return failureText(shown(command), error, pass && [`ran ${shown(pass.command)}`], { isChanged: true });

  const { files, commands } = activityOf(between.filter((step) => step.command !== command));
  const latest = (list: string[]) => [...new Set(list)].slice(-MENDING_STEPS);
  const mend = [
    ...latest(files).map((file) => `edited ${withinCheckout(file, cwd)}`),
    ...latest(commands).map((each) => `ran ${shown(each)}`),
  ];
  return failureText(shown(command), error, mend);
}

const BLAMES_THE_COMMAND =
  /\b(?:unknown|unrecognized|unexpected|invalid) (?:\w*command|option|flag|argument)|command not found|no matches found|^usage:|are ignored by/im;

/** Whether the next step put a mistyped command right. A pipe or an `||` that was added would only hide the failure. */
function corrects(next: Step | undefined, { command = '', error = '' }: Step): next is Step {
  if (!next?.hasPassed || !next.command || !BLAMES_THE_COMMAND.test(error)) return false;
  const [before = [], after = []] = [command, next.command].map(
    (each): string[] => each.match(/[\w./-]+/g) ?? [],
  );
  const shared = before.filter((word) => after.includes(word)).length;
  return (
    next.command.split('|').length <= command.split('|').length &&
    2 * shared > Math.max(before.length, after.length)
  );
}

/** Each failure once, with the steps up to its command's next pass, if there was one. */
function failuresIn(steps: Step[]): Failed[] {
  const told = new Set<string>();
  return steps.flatMap((step, at) => {
    if (!step.error) return [];
    const end = steps.findIndex(
      (later, index) => index > at && later.hasPassed && later.command === step.command,
    );
    const name = `${end} ${step.command} ${step.error.replace(/\d+/g, '')}`;
    if (told.has(name)) return [];
    told.add(name);
    const next = steps[at + 1];
    if (end !== -1) return { step, pass: steps[end], between: steps.slice(at + 1, end) };
    return corrects(next, step) ? { step, pass: next } : { step };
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
      const text = describeFailure({ step, pass, between }, cwd);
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
