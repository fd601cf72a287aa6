// Measures what is recalled. docs/performance.md has the method.
import { appendFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { Sandbox } from '../testing/sandbox.js';
import { evaluateLocomo } from './locomo.js';
import { findClone } from './real/clones.js';
import { replayFailures } from './real/failures.js';
import { judge } from './real/judge.js';
import { type Labels, nameOf, readLabels } from './real/labels.js';
import { replay } from './real/replay.js';
import { failingCases, type JudgedHistory, scoreTable } from './real/report.js';

const USAGE = `npm run eval -- [<folder of clones>] [options]
  --only NAME        replay only this repository, such as amytis; may be repeated
  --eagerness LEVEL  try that setting
  --learn FOLDER     learn as it goes, from the answers kept there; it waits for any that is missing
  --out FILE         keep every prompt, briefing and injection, as a line of JSON for each history
  --held-out-cases   list and keep the held-out cases too; once read, they are no longer held out
  --failures         replay the failed commands instead, and count the hints; --out keeps each with its hint
  --all-sessions     with --failures, replay the sessions that have no labels too
  --locomo FILE      ask the questions of a LoCoMo file`;

function refuse(reason: string): never {
  console.error(`${reason}\n${USAGE}`);
  process.exit(2);
}

function readArguments() {
  try {
    return parseArgs({
      allowPositionals: true,
      options: {
        only: { type: 'string', multiple: true },
        eagerness: { type: 'string' },
        learn: { type: 'string' },
        out: { type: 'string' },
        'held-out-cases': { type: 'boolean', default: false },
        failures: { type: 'boolean', default: false },
        'all-sessions': { type: 'boolean', default: false },
        locomo: { type: 'string' },
      },
    });
  } catch (error) {
    return refuse((error as Error).message);
  }
}

const fromCaller = (path: string) => resolve(process.env.INIT_CWD ?? '', path);

function inSandbox<Result>(work: (box: Sandbox) => Result): Result {
  const box = new Sandbox();
  try {
    return work(box);
  } finally {
    box.remove();
  }
}

const { values: flags, positionals } = readArguments();
const out = flags.out && fromCaller(flags.out);

function countHints(box: Sandbox, labels: Labels, gitDir: string, showsCases: boolean): void {
  const { repository } = labels;
  const failures = replayFailures(box, labels, gitDir, { allSessions: flags['all-sessions'] });
  if (out && showsCases) appendFileSync(out, `${JSON.stringify({ repository, failures })}\n`);
  const hints = failures.filter(({ hint }) => hint);
  console.log(`${nameOf(labels)}: ${failures.length} failures, ${hints.length} hints`);
}

function evaluate(folder: string, labels: Labels, showsCases: boolean): JudgedHistory[] {
  return inSandbox((box) => {
    const { repository } = labels;
    const clone = findClone(box, folder, labels);
    if ('advice' in clone) {
      console.error(`The transcripts of ${repository} are missing. To get them:\n  ${clone.advice}`);
      process.exitCode = 1;
      return [];
    }
    if (flags.failures) {
      countHints(box, labels, clone.gitDir, showsCases);
      return [];
    }
    const replayed = replay(box, labels, clone.gitDir, {
      eagerness: flags.eagerness,
      answers: flags.learn && join(fromCaller(flags.learn), nameOf(labels)),
    });
    const judged = { name: nameOf(labels), cases: judge(labels, replayed), learned: replayed.learned };
    if (showsCases) {
      const { prompts, briefing, questions } = replayed;
      if (out) appendFileSync(out, `${JSON.stringify({ repository, prompts, briefing, questions })}\n`);
      console.log([...failingCases(judged), ''].join('\n'));
    }
    return [judged];
  });
}

function printSection(title: string, lines: string[]): void {
  console.log([`## ${title}`, ...lines, ''].join('\n'));
}

function evaluateRealHistories(folder: string): void {
  const parts = [
    { title: 'Tuned on', histories: readLabels('tuning'), showsCases: true },
    { title: 'Held out', histories: readLabels('held-out'), showsCases: flags['held-out-cases'] },
  ];
  const names = parts.flatMap(({ histories }) => histories.map(nameOf));
  const chosen = flags.only ?? names;
  if (chosen.some((name) => !names.includes(name))) refuse(`--only takes one of ${names.join(', ')}.`);
  if (out) writeFileSync(out, '');

  const results = parts.map(({ title, histories, showsCases }) => ({
    title,
    judged: histories
      .filter((labels) => chosen.includes(nameOf(labels)))
      .flatMap((labels) => evaluate(folder, labels, showsCases)),
  }));
  for (const { title, judged } of results) if (judged.length > 0) printSection(title, scoreTable(judged));
}

const [[folder, ...surplus], { locomo }] = [positionals, flags];
if (surplus.length > 0 || !(folder || locomo)) refuse('Name one folder of clones, a LoCoMo file, or both.');
if (flags['all-sessions'] && !flags.failures) refuse('--all-sessions goes with --failures.');
if (folder) evaluateRealHistories(fromCaller(folder));
if (locomo)
  printSection(
    'LoCoMo',
    inSandbox((box) => evaluateLocomo(box, fromCaller(locomo))),
  );
