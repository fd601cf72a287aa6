// Uses this version for a while in a throwaway home, and keeps what it wrote: `npm run release:fixture`.
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { VERSION } from '@hive-mind/kit';
import {
  KEPT_DIR,
  KEPT_HOME,
  type KeptHome,
  keepFile,
  type Replacements,
  restoreHome,
} from '../testing/kept-home.js';
import { REPO, Sandbox } from '../testing/sandbox.js';
import { ERASED, liveADay, QUESTIONS, REMEMBERED, REPOSITORIES } from './fixture-day.js';
import { refuse } from './workspace.js';

/** Code, logs, what hosts wrote, and what is made again when it is missing. */
const NOT_KEPT =
  /\/\.git\/|\/projects\/|-(?:wal|shm)$|^\.hive-mind\/(?:(?:bin|logs|sessions)\/|runtime\/(?!.*install\.json$)|[^/]*(?:\.md|rules)$)/;

/** Leaves out how an injected line is worded, and when a note of a paused turn happened to be drained. */
function onlyStored(this: { reason?: string }, key: string, value: unknown): unknown {
  return key === 'line' || (key === 'at' && this.reason === 'withheld') ? undefined : value;
}

function inSandbox<Result>(work: (box: Sandbox) => Result): Result {
  const box = new Sandbox();
  try {
    return work(box);
  } finally {
    box.remove();
  }
}

function keepFiles(box: Sandbox): KeptHome['files'] {
  const anonymous: Replacements = [
    [box.home, KEPT_HOME],
    [JSON.stringify(process.execPath), '"node"'],
    [`"${hostname()} `, '"machine '],
  ];
  const paths = box.files().filter((path) => !NOT_KEPT.test(path));
  return Object.fromEntries(paths.map((path) => [path, keepFile(box.path(path), anonymous)]));
}

// Outside a bundle, core finds SQLite's addon with `require`.
globalThis.require = createRequire(join(REPO, 'packages/core/package.json'));

if (execFileSync('git', ['tag', '--list', `v${VERSION}`]).length > 0)
  refuse(`${VERSION} is released, so its fixture must stay as it is.`);

const kept: KeptHome = inSandbox((box) => {
  liveADay(box);
  const written_at = new Date().toISOString();
  return { version: VERSION, written_at, repositories: REPOSITORIES, answers: [], files: keepFiles(box) };
});
kept.answers = inSandbox((box) => {
  const { ask } = restoreHome(box, kept);
  return QUESTIONS.map((args) => ({ args, output: JSON.parse(JSON.stringify(ask(args), onlyStored)) }));
});

// Later versions are held to these answers, so they had better be right.
const answers = JSON.stringify(kept.answers);
for (const text of Object.values(REMEMBERED))
  if (!answers.includes(text)) refuse(`The fixture lacks "${text}".`);
for (const text of Object.values(ERASED)) if (answers.includes(text)) refuse(`The fixture holds "${text}".`);

const path = join(KEPT_DIR, `${VERSION}.json`);
mkdirSync(KEPT_DIR, { recursive: true });
writeFileSync(path, `${JSON.stringify(kept, null, 2)}\n`);
console.log(`Wrote ${path}.`);
