import { existsSync } from 'node:fs';
import {
  checkHealth,
  type Health,
  installedHosts,
  readInstallRecord,
  SCHEMA_VERSION,
  type Upkeep,
} from '@hive-mind/core';
import { findTranscripts, lastWritten } from '@hive-mind/harvest';
import { isExpected, localTime } from '@hive-mind/kit';
import { dataPath, type Env, resolveDataDir } from '@hive-mind/shim-core/internal';
import { whyNoServer } from './extras/with-extras.js';
import { type Finding, isProblem, problem, warning } from './findings.js';
import type { Host } from './host.js';
import type { Variant } from './host-description.js';
import type { McpHost } from './mcp-description.js';
import { commandLaunchers, hookLaunchers, POINTER_FILE } from './runtime/launchers.js';
import { installsOf, installsToCheck, type ScopeOptions } from './sites/installs.js';
import { type HostOptions, readSite, runtimeName } from './sites/read-site.js';
import { isInstalled, type Site } from './sites/site.js';
import { inspectVariants } from './variants.js';

/** A host goes on writing its transcript for a moment after the last hook of a turn. */
const TRANSCRIPT_GRACE_MS = 60_000;

export interface HostStatus extends Health {
  host: string;
  installed: boolean;
  /** The first file of each install. */
  configs: string[];
  variants: Variant[];
  last_capture?: string;
}

const missingLaunchers = (dataDir: string, launchers: object): string[] =>
  Object.keys(launchers)
    .map((name) => dataPath(dataDir, 'bin', name))
    .filter((path) => !existsSync(path));

const serverLauncherGone = ({ id }: Host, { dataDir, server }: Site): string[] =>
  missingLaunchers(dataDir, server.command ? commandLaunchers(dataDir, 'hive-mind-cli') : {}).map(
    (path) => `${path} is gone, so the MCP server cannot start. Run \`hive-mind install ${id}\`.`,
  );

/** The hooks work without the server, so its absence is only a warning. */
function inspectServer(host: Host, site: Site): Finding[] {
  const { obstacles, server } = site;
  const install = `\`hive-mind install ${host.id}\``;
  const mend = `${install} adds it; with --no-mcp it stays out.`;
  const refusal = server.command && whyNoServer(host);
  return [
    ...obstacles.values(),
    ...serverLauncherGone(host, site),
    ...(refusal ? [`${refusal} ${install} takes out the entry that is left.`] : []),
    ...server.missingFrom.map((path) => `${path} lacks our MCP server. ${mend}`),
  ].map(warning);
}

function inspectMcpHost(host: McpHost, site: Site): Finding[] {
  const mend = `Run \`hive-mind install ${host.id}\`.`;
  const build = readInstallRecord(site.dataDir, runtimeName(host))?.build;
  const hasRuntime = build && existsSync(dataPath(site.dataDir, 'runtime', runtimeName(host), build));
  return [
    ...site.obstacles.values(),
    ...(hasRuntime ? serverLauncherGone(host, site) : []),
    ...site.server.missingFrom.map((path) => `${path} lacks our MCP server. ${mend}`),
    ...(isInstalled(site) && !hasRuntime
      ? [`The runtime in ${site.dataDir} is gone, so the MCP server cannot start. ${mend}`]
      : []),
  ].map(problem);
}

/** What is wrong with a host's hooks, as far as can be told without running them. */
function inspectSite(host: Host, site: Site): Finding[] {
  if (host.kind === 'mcp') return inspectMcpHost(host, site);
  const { missing, objection, dataDir } = site;
  const mend = `Run \`${host.id}-hooks install\`, or \`hive-mind install ${host.id}\`.`;
  if (!isInstalled(site)) return [problem(`${host.name} has no hooks of ours. ${mend}`)];

  const findings = missing.map((gap) => problem(`${gap} ${mend}`));
  const record = readInstallRecord(dataDir, host.id);
  const [launcher] = missingLaunchers(dataDir, hookLaunchers(dataDir));
  const isThere = (...path: string[]) => existsSync(dataPath(dataDir, 'runtime', host.id, ...path));
  // The builds of format 1 have other files.
  if (!record || !isThere(POINTER_FILE) || !isThere(record.build, record.schema > 1 ? 'boot.cjs' : '')) {
    findings.push(problem(`The runtime in ${dataDir} is gone, so the hooks do nothing. ${mend}`));
  } else if (launcher) {
    findings.push(problem(`${launcher} is gone, so the hooks do nothing. ${mend}`));
  } else if (record.schema < SCHEMA_VERSION) {
    findings.push(
      problem(
        `The hooks for ${host.name} are older than the store, and only spool. Run \`hive-mind upgrade\`.`,
      ),
    );
  } else if (record.cli_path && !existsSync(record.cli_path)) {
    findings.push(
      problem(
        `${record.cli_path}, given as --cli-path, is gone. Install with --cli-path "" to do without it.`,
      ),
    );
  }
  return [
    ...findings,
    ...(objection ? [problem(objection)] : []),
    ...site.inspect(),
    ...inspectServer(host, site),
    ...inspectVariants(host, site),
  ];
}

/** Hooks that a host never runs leave no error. Its transcripts are the only sign. */
function uncapturedHistory(host: Host, site: Site, health: Health): Finding[] {
  if (host.kind === 'mcp') return [];
  const newest = lastWritten(findTranscripts([host.history], site.env));
  const { last_capture, last_run, harvested_up_to } =
    health.hosts.find((entry) => entry.host === host.id) ?? {};
  const heardAt = Math.max(
    ...[last_capture, last_run, harvested_up_to].map((time) => (time ? Date.parse(time) : 0)),
  );
  if (newest <= heardAt + TRANSCRIPT_GRACE_MS) return [];
  const written = localTime(new Date(newest).toISOString());
  return [
    warning(
      `${host.name} has transcripts newer than our last capture, up to ${written}. Unless a turn is running, its hooks did not fire: restart it and run \`verify\`. \`harvest\` imports what was missed.`,
    ),
  ];
}

/** Every problem says what to run next. There is no `site` if the host's config cannot be read. */
export function inspectInstall(host: Host, env: Env): { site?: Site; findings: Finding[] } {
  const withNextStep = (finding: Finding) =>
    isProblem(finding) && !finding.message.includes('`')
      ? problem(`${finding.message} Mend that, and then run \`hive-mind verify ${host.id}\`.`)
      : finding;
  try {
    const site = readSite(host, env);
    return { site, findings: inspectSite(host, site).map(withNextStep) };
  } catch (error) {
    if (!isExpected(error)) throw error;
    return { findings: [withNextStep(problem(error.message))] };
  }
}

/** Adds what is known about a host's configs and history to the data folder's health. Gives the sites that are installed. */
function addHostFindings(host: Host, health: Health, options: ScopeOptions = {}): Site[] {
  const sites: Site[] = [];
  const own = health.hosts.find((entry) => entry.host === host.id);
  for (const { env, label } of installsToCheck(host, options)) {
    const { site, findings } = inspectInstall(host, env);
    if (site && isInstalled(site)) {
      sites.push(site);
      // The health is one data folder's, and knows nothing of what another has captured.
      if (site.dataDir === health.data_dir) findings.push(...uncapturedHistory(host, site, health));
    }
    for (const finding of findings.filter(({ level }) => level !== 'ok')) {
      (isProblem(finding) ? health.problems : health.warnings).push(label + finding.message);
      own?.faults.push(label + finding.message);
    }
  }
  if (own && sites.length > 0) own.installed = host.kind === 'mcp' ? 'tools' : 'hooks';
  return sites;
}

/** Our plugin from a marketplace leaves no record and no entries. Only the host's config tells of it. */
function addPluginFindings(host: Host, health: Health, env: Env): void {
  const own = health.hosts.find((entry) => entry.host === host.id);
  const { site } = own && 'hasOurPlugin' in host ? inspectInstall(host, env) : {};
  if (!own || !site?.hasOurPlugin) return;
  own.installed = 'hooks';
  const faults = site
    .inspect()
    .filter(isProblem)
    .map(({ message }) => `${message} Take it out, and then run \`hive-mind status\`.`);
  own.faults.push(...faults);
  health.problems.push(...faults);
}

/** Those with our hooks in their config, or with a record that says they should have. */
export function hostsInUse(hosts: readonly Host[], options: ScopeOptions = {}): Host[] {
  const recorded = installedHosts(resolveDataDir(options.env)).map(({ name }) => name);
  return hosts.filter((host) => recorded.includes(host.id) || installsOf(host, options).length > 0);
}

export function checkHosts(hosts: readonly Host[], health: Health): void {
  const env = { ...process.env, HIVE_MIND_DATA_DIR: health.data_dir };
  const inUse = hostsInUse(hosts, { env });
  for (const host of hosts) {
    if (inUse.includes(host)) addHostFindings(host, health, { env });
    else addPluginFindings(host, health, env);
  }
}

/** The data folder that a host's hooks use, even if its config no longer parses. */
export function dataDirFor(host: Host, { env }: HostOptions = {}): string {
  try {
    return readSite(host, env).dataDir;
  } catch {
    return resolveDataDir(env);
  }
}

export async function hostStatus(
  host: Host,
  features: readonly Upkeep[],
  options: ScopeOptions = {},
): Promise<HostStatus> {
  const health = checkHealth({ dataDir: dataDirFor(host, options), features });
  const sites = addHostFindings(host, health, options);
  const hosts = health.hosts.filter((entry) => entry.host === host.id);
  return {
    host: host.id,
    installed: sites.length > 0,
    configs: sites.flatMap(({ edits }) => edits[0]?.file.path ?? []),
    variants: [...new Set(sites.flatMap(({ variants }) => variants))],
    last_capture: hosts[0]?.last_capture,
    ...health,
    hosts,
  };
}
