import { delimiter } from 'node:path';
import { FEATURES, HOST_PROFILES, reviewRules } from '@hive-mind/cli';
import { countStanding } from '@hive-mind/core';
import {
  findTranscripts,
  harvestWithProgress,
  type ImportSummary,
  summaryLines,
  surveyHistory,
} from '@hive-mind/harvest';
import { type Choices, type Host, installHost, onStep, readSite, verifyHost } from '@hive-mind/installer';
import {
  type CommonOptions,
  confirm,
  count,
  hasTerminal,
  isExpected,
  report,
  table,
  tell,
  withMemory,
} from '@hive-mind/kit';
import { offerLearning } from '@hive-mind/learn';
import { dataPath, installedCommand, loadPolicy, resolveDataDir } from '@hive-mind/shim-core/internal';
import { demoLines, runDemo } from './demo.js';
import { forEachHost } from './each-host.js';
import { historyLimitLines } from './history-limit.js';
import { type FoundHost, findHosts, HOSTS } from './hosts.js';
import { offerMerges } from './kept-apart.js';

export interface SetupFlags extends CommonOptions, Choices {
  yes?: boolean;
}

const LISTED_PROJECTS = 15;

/** An earlier --no-mcp still holds. A config that cannot be read is reported by the install. */
function getsServer(host: Host, choices: Choices): boolean {
  try {
    return readSite(host, process.env, choices).server.isWanted;
  } catch (error) {
    if (isExpected(error)) return false;
    throw error;
  }
}

function planFor(host: Host, choices: Choices): string {
  const server = `register the MCP server in ${host.mcp.paths(process.env).join(' and ')}`;
  if (host.kind === 'mcp') return `${server}, after a backup`;
  return getsServer(host, choices) ? `${hookPlan(host)}, and ${server}` : hookPlan(host);
}

function hookPlan(host: Exclude<Host, { kind: 'mcp' }>): string {
  if (host.kind !== 'plugin')
    return `add ${host.hooks.length} hooks to ${host.configPath(process.env)}, after a backup`;
  return `put a plugin in ${host.home(process.env)}${host.configs ? ' and turn it on in the config there, after a backup' : ''}`;
}

function planLines(found: FoundHost[], choices: Choices): string[] {
  return [
    'hive-mind gives your coding agents one memory. It will:',
    ...found.flatMap(({ host, detection }) => [
      `- for ${[host.name, detection.version].filter(Boolean).join(' ')}, ${planFor(host, choices)}`,
    ]),
    `- keep your prompts and the agents' replies in ${resolveDataDir()}, with secrets redacted`,
    '',
    'It sends nothing anywhere itself. What it recalls is added to your prompt, so it goes where your prompt goes:',
    ...found.map(({ host }) => `- from ${host.name}, to ${host.provider}`),
    '',
  ];
}

async function showDemoInstead(flags: SetupFlags, found: FoundHost[]): Promise<void> {
  const ids = HOSTS.map(({ id }) => id).join(', ');
  const next =
    found.length === 0
      ? `No coding agent was found, so nothing was changed. Install one (${ids}) and run this again.`
      : `Found ${found.map(({ host }) => host.name).join(', ')}, but there is no terminal to ask in, so nothing was changed.\nRun this again in a terminal, or with --yes: \`npm start -- --yes\` or \`hive-mind setup --yes\`.`;
  report(flags, { changed: false, next, demo: await runDemo() }, ({ demo }) => [
    ...demoLines(demo),
    '',
    next,
  ]);
}

type Learned = ImportSummary & ReturnType<typeof countStanding>;

async function offerImport(found: FoundHost[], { yes }: SetupFlags): Promise<Learned | undefined> {
  const transcripts = findTranscripts(
    found.flatMap(({ host }) => (host.kind === 'mcp' ? [] : [host.history])),
  );
  const projects = surveyHistory(loadPolicy(resolveDataDir()), transcripts);
  if (projects.length === 0) return undefined;

  const rows = projects
    .slice(0, LISTED_PROJECTS)
    .map(({ project, sessions, hosts }) => [`  ${project}`, count(sessions, 'session'), hosts.join(', ')]);
  tell([`\nThere is history for ${count(projects.length, 'project')}:`, ...table(rows)].join('\n'));
  if (projects.length > LISTED_PROJECTS) tell(`  and ${projects.length - LISTED_PROJECTS} more`);
  if (
    !yes &&
    !(await confirm('Import it? To leave some out, say no, then use `config add exclude` and `harvest`.', {
      byDefault: true,
    }))
  ) {
    return undefined;
  }
  return withMemory(FEATURES, async (memory) => {
    const harvested = await harvestWithProgress(memory, transcripts);
    const summary = yes ? harvested : await offerMerges(memory, harvested);
    const { suggestions } = countStanding(memory);
    const offer = `${count(suggestions, 'thing')} that you have said may be rules. Review them now?`;
    if (suggestions > 0 && !yes && (await confirm(offer)))
      await reviewRules(
        memory,
        summary.projects.map((key) => ({ key })),
      );
    return { ...summary, ...countStanding(memory) };
  });
}

function readyLines(ready: FoundHost[]): string[] {
  const names = (hasHooks: boolean) =>
    ready.flatMap(({ host }) => ((host.kind !== 'mcp') === hasHooks ? [host.name] : [])).join(', ');
  return [
    names(true) && `New sessions of ${names(true)} will remember.`,
    names(false) && `After a restart, ${names(false)} can save and recall when the model chooses to.`,
  ].filter(Boolean);
}

/** Gives the hosts that are to have them. These files are the user's own words, so --yes alone leaves them be. */
async function offerInstructions(found: FoundHost[], flags: SetupFlags): Promise<Host[]> {
  const hosts = found
    .map(({ host }) => host)
    .filter((host) => host.instructionsPath?.(process.env) && getsServer(host, flags));
  if (flags.instructions !== undefined || flags.yes || hosts.length === 0)
    return flags.instructions ? hosts : [];
  tell(
    '\nAgents use the memory tools more readily if their own instructions say when to recall and to save:',
  );
  for (const host of hosts) tell(`  ${host.instructionsPath?.(process.env)}`);
  return (await confirm('Add that there, in a marked block that uninstall removes?')) ? hosts : [];
}

export async function setup(flags: SetupFlags): Promise<void> {
  const found = await findHosts(flags);
  if (found.length === 0 || !(flags.yes || hasTerminal())) return showDemoInstead(flags, found);

  tell(planLines(found, flags).join('\n'));
  if (!flags.yes && !(await confirm('Go ahead?', { byDefault: true }))) {
    return report(flags, { changed: false }, () => 'Nothing was changed.');
  }

  const instructed = await offerInstructions(found, flags);
  const result = await forEachHost(
    found.map(({ host }) => host),
    async (host) => {
      const installed = await installHost(host, FEATURES, {
        onStep,
        mcp: flags.mcp,
        instructions: flags.instructions === false ? false : instructed.includes(host) || undefined,
        detection: found.find((entry) => entry.host === host)?.detection,
      });
      // Install has shown what is left for the user to do, such as trusting the hooks. Anything else fails set-up.
      const shown = new Set(installed.steps.map(({ message }) => message));
      const fresh = (await verifyHost(host, FEATURES, { here: true })).steps.filter(
        ({ message }) => !shown.has(message),
      );
      fresh.forEach(onStep);
      return {
        ...installed,
        ok: fresh.every(({ level }) => level !== 'problem'),
        steps: [...installed.steps, ...fresh],
      };
    },
  );
  const ready = found.filter((_, index) => result.hosts[index]?.ok);
  for (const line of ready.flatMap(({ host }) => historyLimitLines(host, process.env))) tell(line);
  const imported = ready.length > 0 ? await offerImport(ready, flags) : undefined;

  if (ready.length > 0 && !flags.yes)
    await withMemory(FEATURES, (memory) =>
      offerLearning(
        memory,
        HOST_PROFILES.filter(({ id }) => ready.some(({ host }) => host.id === id)),
      ),
    );

  const bin = dataPath(resolveDataDir(), 'bin');
  const hiveMind = installedCommand(resolveDataDir(), 'hive-mind');
  report(flags, { changed: ready.length > 0, ...result, imported }, () => {
    if (ready.length === 0) return '\nNo host could be set up.';
    const learned = imported && [
      ...summaryLines(imported),
      `Memory now holds ${count(imported.rules, 'standing rule')} and ${count(imported.decisions, 'decision')}.`,
    ];
    return [
      '',
      ...(learned ?? []),
      ...result.hosts.flatMap(({ todo = [] }) => todo.map((step) => `Left for you to do: ${step}`)),
      ...readyLines(ready),
      "In a project's folder, try:",
      ...table([
        [`  ${hiveMind} briefing`, 'what a new session is told'],
        [`  ${hiveMind} rules review`, 'choose which of your habits are rules'],
        [`  ${hiveMind} recall <words>`, 'search'],
        [`  ${hiveMind} uninstall`, 'undo this'],
      ]),
      ...(process.env.PATH?.split(delimiter).includes(bin)
        ? []
        : [`To type just \`hive-mind\`, add ${bin} to your PATH.`]),
    ];
  });
}
