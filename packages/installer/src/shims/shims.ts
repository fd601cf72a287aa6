// Scripts that make a host's plain command start it as a peer in tmux.
import { existsSync, rmdirSync, rmSync } from 'node:fs';
import { readInstallRecord, SCHEMA_VERSION } from '@hive-mind/core';
import { type LaunchableHost, VERSION } from '@hive-mind/kit';
import { whyNoTmux } from '@hive-mind/mesh';
import { dataPath, type Env, ifExists, listDir } from '@hive-mind/shim-core/internal';
import { applyEdit, removeCreatedDirs, revertEdit } from '../apply-edit.js';
import { Changes } from '../changes.js';
import { type Finding, ok, warning } from '../findings.js';
import { PRIVATE_PROGRAM_MODE } from '../runtime/deploy.js';
import { pathBlock, startupFiles } from './path-block.js';
import { SHIMS_MARK, shimScript } from './script.js';

/** The name of the install record that says which start-up files we have edited. */
const RECORD = 'hive-mind-shims';

interface ShimOptions {
  env?: Env;
  /** Left out, a shim that is there is brought up to date. */
  shims?: boolean;
  dryRun?: boolean;
}

function putOnPath(dataDir: string, env: Env, changes: Changes): Finding[] {
  const [paths, folder] = [startupFiles(env), dataPath(dataDir, 'shims')];
  if (paths.length === 0)
    return [warning(`We cannot edit the start-up file of ${env.SHELL}. Put ${folder} first on its PATH.`)];
  const edits = paths.map((path) => pathBlock(path, folder));
  for (const edit of edits) if (edit.add().text !== edit.file.text) edit.file.assertWritable();
  const fresh = {
    name: RECORD,
    version: VERSION,
    schema: SCHEMA_VERSION,
    build: '',
    node: '',
    installed_at: new Date().toISOString(),
    configs: {},
  };
  return edits.flatMap((edit) =>
    applyEdit(edit, dataDir, readInstallRecord(dataDir, RECORD) ?? fresh, changes),
  );
}

export function settleShim(
  host: LaunchableHost,
  dataDir: string,
  changes: Changes,
  { env = process.env, shims, dryRun }: ShimOptions,
): Finding[] {
  const { program, unattended } = host.launch ?? {};
  if (!program || !unattended) return shims ? [warning(`${host.name} has no shim.`)] : [];
  const path = dataPath(dataDir, 'shims', program);
  if (!shims && !existsSync(path)) return [];
  if (shims === false) return dryRun ? [ok(`Would remove ${path}.`)] : removeShims(dataDir, host);
  const lack = whyNoTmux(env);
  if (lack && process.platform === 'win32') return [warning(lack)];
  const notes = lack ? [warning(`${lack} Until then, \`${program}\` starts as it always has.`)] : [];
  if (dryRun)
    return [
      ok(`Would write ${path}, and put it on PATH in ${startupFiles(env).join(' and ') || 'no file'}.`),
      ...notes,
    ];

  changes.write(dataPath(dataDir, 'shims', SHIMS_MARK), '');
  changes.write(path, shimScript(dataDir, host.id, program, unattended), PRIVATE_PROGRAM_MODE);
  if (!shims) return [];
  return [
    ...putOnPath(dataDir, env, changes),
    ok(`In a new shell, \`${program}\` starts as a peer in tmux.`),
    ...notes,
  ];
}

/** One host's, or all. The PATH line goes with the last. Terminals that are running are left alone. */
export function removeShims(dataDir: string, host?: LaunchableHost): Finding[] {
  const folder = dataPath(dataDir, 'shims');
  const present = existsSync(dataPath(dataDir, 'shims', SHIMS_MARK))
    ? listDir(folder).filter((name) => name !== SHIMS_MARK)
    : [];
  const doomed = present.filter((name) => !host || name === host.launch?.program);
  const findings: Finding[] = [];
  if (doomed.length === present.length) {
    for (const [path, config] of Object.entries(readInstallRecord(dataDir, RECORD)?.configs ?? {})) {
      const edit = pathBlock(path, folder);
      if (!edit.hasOurs) continue;
      findings.push(revertEdit(edit, config, new Changes()));
      removeCreatedDirs(edit, config.createdDir);
    }
    rmSync(dataPath(dataDir, 'runtime', RECORD), { recursive: true, force: true });
    rmSync(dataPath(dataDir, 'shims', SHIMS_MARK), { force: true });
  }
  for (const name of doomed) {
    rmSync(dataPath(dataDir, 'shims', name));
    findings.push(ok(`Removed the shim for \`${name}\`. A shell that is open may need \`hash -r\`.`));
  }
  if (listDir(folder).length === 0) ifExists(() => rmdirSync(folder));
  return findings;
}
