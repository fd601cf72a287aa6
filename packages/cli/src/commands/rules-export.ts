import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { listRules, type Memory, type Rule, ruleText, UserError } from '@hive-mind/core';
import { type BlockFlags, linesInBlock, ruleLine, writeRulesBlock } from '@hive-mind/installer';
import {
  type CommonOptions,
  command,
  count,
  nonEmpty,
  notAFolder,
  printable,
  report,
  tell,
  withMemory,
} from '@hive-mind/kit';
import {
  EVERYWHERE,
  expandHome,
  keysOf,
  PERSONAL,
  type Project,
  REASONS,
  realPath,
  resolveProject,
  shortHash,
  USER,
} from '@hive-mind/shim-core/internal';
import type { Command } from 'commander';
import { FEATURES } from '../features.js';
import { HOST_PROFILES } from '../hosts.js';

type ExportFlags = CommonOptions & BlockFlags & { to?: string };

const isActive = ({ status }: Rule) => status === 'active';
const oldestFirst = (rules: Rule[]) => rules.toSorted((a, b) => a.created_at.localeCompare(b.created_at));

/** The mark that this machine once wrote a line for a project. It outlives a forgotten rule, so that its line can go too. */
const markOf = (key: string, line: string) => `exported:${shortHash(key, line)}`;

/** Whether git could take a file in this folder to other people. */
const isInRepository = (folder: string): boolean =>
  ['.git', '.jj'].some((name) => existsSync(join(folder, name))) ||
  (dirname(folder) !== folder && isInRepository(dirname(folder)));

function namedLines(memory: Memory, project: Project, ids: string[], active: Rule[]): string[] {
  return ids.map((id) => {
    const line = ruleLine(ruleText(memory, project, id));
    if (!active.some(({ text }) => ruleLine(text) === line))
      throw new UserError(`${id} is not an active rule of ${project.key}, or a personal one.`);
    return line;
  });
}

async function exportTo(
  memory: Memory,
  here: Project,
  path: string,
  ids: string[],
  flags: ExportFlags,
): Promise<void> {
  const folder = dirname(realPath(path));
  const host = HOST_PROFILES.find(({ keptFile }) => keptFile?.(path));
  const isShared = isInRepository(folder);
  const owner = isShared ? resolveProject(folder) : here;
  // A host's own memory is read in every folder, so it gets only what that host may read.
  const reader = host ? { kind: 'tool' as const, host: host.id, ...EVERYWHERE } : USER;
  const project = host ? here : owner;
  const reason = memory.as(reader, () => memory.whyClosed(project));
  if (reason) throw new UserError(`${path} was not changed. ${REASONS[reason]}`);
  if (!host && memory.policy.hostLimits(project).length > 0)
    tell(
      `"project_hosts" limits ${project.key} to some hosts, but any agent that reads this file will have its rules.`,
    );
  const rules = oldestFirst(memory.as(reader, () => listRules(memory.viewsOf(project))));
  const active = rules.filter(isActive);
  const [present, named] = [linesInBlock(path), namedLines(memory, project, ids, active)];
  const isWanted = ({ project: key, text }: Rule) =>
    key !== PERSONAL || !isShared || [...present, ...named].includes(ruleLine(text));
  const wanted = active.filter(isWanted);
  const ours = wanted.map(({ text }) => ruleLine(text));

  // A line that is not ours may be a teammate's rule, which came through git.
  const global = memory.writable(memory.globalPath);
  const isWithdrawn = (line: string) =>
    rules.some(({ status, text }) => status === 'replaced' && ruleLine(text) === line) ||
    keysOf(memory.settings, project.key).some((key) =>
      global.value('SELECT 1 FROM meta WHERE key = ?', markOf(key, line)),
    );
  const lines = [
    ...new Set([...present.filter((line) => ours.includes(line) || !isWithdrawn(line)), ...ours]),
  ];
  const { changed, diff } = await writeRulesBlock({ path, lines, kept: host?.keptFile?.(path) }, flags);
  if (changed)
    for (const line of ours.filter((each) => !present.includes(each)))
      global.run('INSERT OR IGNORE INTO meta VALUES (?, NULL)', markOf(project.key, line));

  const leftOut = active.filter((rule) => !isWanted(rule));
  const unchanged = diff
    ? 'Nothing was changed.'
    : lines.length > 0
      ? `${path} is up to date.`
      : 'There are no active rules to export.';
  const outcome = changed ? `Wrote ${count(lines.length, 'rule')} to ${path}.` : unchanged;
  report(flags, { path, changed, diff, rules: wanted, left_out: leftOut.map(({ id }) => id) }, () => [
    outcome,
    ...(leftOut.length > 0
      ? [
          `Left out ${count(leftOut.length, 'personal rule')}. To share one, name its id: rules export <id> --to ${flags.to}`,
        ]
      : []),
  ]);
}

export function addRulesExport(rules: Command): void {
  command(
    rules,
    'export [id...]',
    "print the active rules, or keep them in a file; an id adds that personal rule to a repository's",
  )
    .option('--to <file>', 'such as AGENTS.md, CLAUDE.md or a MEMORY.md', (path) =>
      notAFolder(nonEmpty(path)),
    )
    .option('--dry-run', 'show the diff, and write nothing')
    .option('-y, --yes', 'do not ask')
    .action((ids: string[], flags: ExportFlags) =>
      withMemory(FEATURES, (memory, here) => {
        if (flags.to) return exportTo(memory, here, resolve(expandHome(flags.to)), ids, flags);
        const active = oldestFirst(listRules(memory.viewsOf(here))).filter(isActive);
        namedLines(memory, here, ids, active);
        return report(flags, { rules: active }, () => active.map(({ text }) => printable(ruleLine(text))));
      }),
    );
}
