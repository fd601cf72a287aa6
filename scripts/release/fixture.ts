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
  moveHome,
  type Replacements,
  replaced,
  restoreHome,
} from '../testing/kept-home.js';
import { REPO, Sandbox } from '../testing/sandbox.js';
import { ERASED, REMEMBERED, REPOSITORIES } from './day/texts.js';
import { liveADay } from './fixture-day.js';
import { onlyStored, QUESTIONS } from './fixture-questions.js';
import { refuse } from './workspace.js';

/** Code, logs, locks, hosts' histories, and what is made again when it is missing. */
const NOT_KEPT = [
  /\/\.git\/|\/projects\/|\/(?:state|claude-mem)\.db$|-(?:wal|shm)$|\.lock$/,
  /^\.hive-mind\/(?:(?:bin|logs)\/|runtime\/(?!.*install\.json$)|[^/]*(?:\.md|rules)$)/,
];

const SPOOL_KINDS = ['frame', 'withheld', 'injection', 'history', 'withheld-history', 'retraction'];

async function inSandbox<Result>(work: (box: Sandbox) => Result): Promise<Awaited<Result>> {
  const box = new Sandbox();
  try {
    return await work(box);
  } finally {
    box.remove();
  }
}

async function keepADay(box: Sandbox): Promise<KeptHome> {
  const server = await liveADay(box);
  const anonymous: Replacements = [
    ...moveHome(box.home, KEPT_HOME),
    [JSON.stringify(process.execPath), '"node"'],
    [`"${hostname()} `, '"machine '],
  ];
  const paths = box.files().filter((path) => !NOT_KEPT.some((pattern) => pattern.test(path)));
  return {
    version: VERSION,
    written_at: new Date().toISOString(),
    repositories: REPOSITORIES,
    answers: [],
    files: Object.fromEntries(
      paths.map((path) => [replaced(path, anonymous), keepFile(box.path(path), anonymous)]),
    ),
    server: JSON.parse(replaced(JSON.stringify(server), anonymous)),
  };
}

// Outside a bundle, core finds SQLite's addon with `require`.
globalThis.require = createRequire(join(REPO, 'packages/core/package.json'));

if (execFileSync('git', ['tag', '--list', `v${VERSION}`]).length > 0)
  refuse(`${VERSION} is released, so its fixture must stay as it is.`);

const kept = await inSandbox(keepADay);
kept.answers = await inSandbox((box) => {
  const { ask } = restoreHome(box, kept);
  return QUESTIONS.map((question) => ({
    args: question.args,
    output: onlyStored(ask(question.args), question),
  }));
});

// Later versions are held to these answers, so they had better be right.
const answers = JSON.stringify(kept.answers.map(({ output }) => output));
for (const text of Object.values(REMEMBERED))
  if (!answers.includes(text)) refuse(`The fixture lacks "${text}".`);
for (const text of Object.values(ERASED)) if (answers.includes(text)) refuse(`The fixture holds "${text}".`);

const waiting = Object.entries(kept.files).flatMap(([path, content]) =>
  path.startsWith('.hive-mind/spool/') ? JSON.parse(String(content)).kind : [],
);
for (const kind of SPOOL_KINDS) if (!waiting.includes(kind)) refuse(`The spool has no "${kind}" entry.`);
if (!Object.keys(kept.files).some((path) => /^\.hive-mind\/mesh\/\w+\.jsonl$/.test(path)))
  refuse('The mesh has no sign-in sheet.');

const path = join(KEPT_DIR, `${VERSION}.json`);
mkdirSync(KEPT_DIR, { recursive: true });
writeFileSync(path, `${JSON.stringify(kept, null, 2)}\n`);
console.log(`Wrote ${path}.`);
