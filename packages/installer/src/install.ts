import { chmodSync, existsSync } from 'node:fs';
import { resolve } from 'node:path';
import {
  type DataFolder,
  openMemory,
  StoreError,
  type Upkeep,
  UserError,
  writeInstructionFiles,
} from '@hive-mind/core';
import { VERSION } from '@hive-mind/kit';
import { dataPath, PRIVATE_DIR_MODE, USER } from '@hive-mind/shim-core/internal';
import { applyEdit, withdrawEdit } from './apply-edit.js';
import { Changes } from './changes.js';
import { type Detection, detectHost, judgeVersion } from './detect.js';
import { type Choices, whyNoServer } from './extras/with-extras.js';
import { asWarning, type Finding, isProblem, ok, problem, type Report, Steps, warning } from './findings.js';
import type { Host } from './host.js';
import { proveServer } from './prove-server.js';
import { prove } from './rehearsal.js';
import { deployRuntime, deployServer } from './runtime/deploy.js';
import { settleShim } from './shims/shims.js';
import { withConfigFolder } from './sites/config-folder.js';
import { type HostOptions, readSite, runtimeName } from './sites/read-site.js';
import type { Edit, Site } from './sites/site.js';
import { settleVariants, type VariantChoices, variantLine } from './variants.js';

export interface InstallOptions extends HostOptions, Choices, VariantChoices {
  dryRun?: boolean;
  /** Go on although the host is too old or too new, or would not read its config as it is. */
  force?: boolean;
  /** Have the hooks reach the store through this `hive-mind-cli`. Later installs keep it; an empty string clears it. */
  cliPath?: string;
  /** Make the host's plain command start it as a peer in tmux, or stop that. */
  shims?: boolean;
  /** Spares a caller that has already asked the host for its version. */
  detection?: Detection;
}

/** Installs, or upgrades in place. Rejects, with everything as it was, if any step fails. */
export async function installHost(
  host: Host,
  features: readonly Upkeep[],
  options: InstallOptions = {},
): Promise<Report> {
  const steps = new Steps(host.id, options.onStep);
  const detection = options.detection ?? (await detectHost(host, options.env));
  const variants = settleVariants(host, readSite(host, options.env, options), detection, options);
  const read = () => readSite(host, options.env, { ...options, ...variants.choices });
  const site = read();
  const { dataDir, objection } = site;
  if (host.kind === 'mcp') assertServerFits(host, site, options);

  for (const finding of [judgeVersion(host, detection), ...(objection ? [problem(objection)] : [])]) {
    if (isProblem(finding) && !options.force)
      throw new UserError(`${finding.message} Nothing was changed; --force installs anyway.`);
    steps.add(asWarning(finding));
  }
  const cliPath = options.cliPath && resolve(options.cliPath);
  if (cliPath && !existsSync(cliPath)) throw new UserError(`--cli-path: ${cliPath} does not exist.`);
  const outdated = site.edits.filter((edit) => edit.isUnwanted || edit.add().text !== edit.file.text);
  for (const { file } of outdated) file.assertWritable();
  steps.add(...extrasNotes(host, site, options), ...variants.notes);
  const runtime = dataPath(dataDir, 'runtime', runtimeName(host));

  if (options.dryRun) {
    steps.add(
      ok(`Would copy the runtime to ${runtime}.`),
      ...outdated.map(plannedStep),
      ...settleShim(host, dataDir, new Changes(), options),
    );
    return steps.report();
  }

  const changes = new Changes();
  try {
    if (!changes.makeDir(dataDir)) chmodSync(dataDir, PRIVATE_DIR_MODE);
    const record =
      host.kind === 'mcp'
        ? deployServer(changes, dataDir, host.id)
        : deployRuntime(changes, dataDir, host, cliPath);
    record.mcp = site.server.isWanted;
    record.variants = site.variants;
    record.rule_guard = options.guardRules ?? record.rule_guard;
    record.places = withConfigFolder(record.places, host, site);
    steps.add(
      record.version === VERSION
        ? ok(`Copied the runtime to ${runtime}.`)
        : warning(`Kept the newer runtime, ${record.version}.`),
    );
    steps.add(prepareStore({ dataDir, features }, steps));
    // Read again: the host may have saved its config while the runtime was being copied.
    for (const edit of read().edits) {
      const isNewer = edit.isOurs && edit.hasOurs && record.version !== VERSION;
      if (edit.isUnwanted) steps.add(withdrawEdit(edit, dataDir, record, changes));
      else if (!isNewer) steps.add(...applyEdit(edit, dataDir, record, changes));
    }

    const installed = read();
    const { command } = installed.server;
    const proof = await (host.kind === 'mcp' && command ? proveServer(command, site.env) : prove(installed));
    if (isProblem(proof)) throw new UserError(`${proof.message} The install was undone.`);
    if (host.kind === 'plugin') await host.afterInstall?.(installed.env, dataDir);
    const findings = installed.inspect();
    steps.add(...site.variants.map(variantLine).map(ok), ...(site.afterEdits?.() ?? []));
    steps.add(proof, ...findings.map(asWarning));
    steps.add(...settleShim(host, dataDir, changes, options));
    writeInstructionFiles(dataDir);
    changes.commit();
    const todo = [
      ...(installed.objection ? [installed.objection] : []),
      ...findings.filter(isProblem).map(({ message }) => message),
    ];
    return { ...steps.report(), todo };
  } catch (error) {
    changes.undo();
    throw error;
  }
}

/** For a host that gets nothing else. */
function assertServerFits({ name }: Host, { obstacles }: Site, { mcp }: Choices): void {
  const [obstacle] = obstacles.values();
  if (obstacle) throw new UserError(obstacle);
  if (mcp === false)
    throw new UserError(`${name} has no hooks, so with --no-mcp there is nothing to install.`);
}

/** What the user should know about the MCP server and the instructions. */
function extrasNotes(host: Host, { env, obstacles, server }: Site, choices: Choices): Finding[] {
  const notes = [...obstacles.values()].map((obstacle) => warning(`${obstacle} The hooks work without it.`));
  const refusal = whyNoServer(host);
  if (refusal && (choices.mcp || server.command))
    notes.push(warning(server.command ? `${refusal} Its entry is taken out.` : refusal));
  if (choices.instructions && !host.instructionsPath?.(env))
    notes.push(warning(`${host.name} has no instruction file that we can add to.`));
  return notes;
}

function plannedStep({ file, part, isOurs, isUnwanted }: Edit): Finding {
  if (isUnwanted) return ok(`Would remove ${part} from ${file.path}.`);
  return ok(isOurs ? `Would write ${file.path}.` : `Would add ${part} to ${file.path}.`);
}

function prepareStore(folder: DataFolder, steps: Steps): Finding {
  const memory = openMemory(folder, USER, { notify: (message) => steps.add(warning(message)) });
  try {
    return ok(`Memory is kept in ${memory.writable(memory.globalPath).path}.`);
  } catch (error) {
    // These two need nothing of this install, and turns wait in the spool meanwhile.
    if (error instanceof StoreError && ['busy', 'newer'].includes(error.problem))
      return warning(error.message);
    throw error;
  } finally {
    memory.close();
  }
}
