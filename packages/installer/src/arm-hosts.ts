// A trigger needs a hook before each tool call. Its script is in every runtime already, so only the entries are added.
import { existsSync } from 'node:fs';
import { readInstallRecord } from '@hive-mind/core';
import { isExpected } from '@hive-mind/kit';
import { dataPath } from '@hive-mind/shim-core/internal';
import { applyEdit } from './apply-edit.js';
import { Changes } from './changes.js';
import type { Host } from './host.js';
import { findInstalls, type Install } from './sites/installs.js';
import { readSite } from './sites/read-site.js';
import { lacksRuleGuard } from './variants.js';

function arm({ host, env, dataDir, config }: Install, dryRun: boolean): string[] {
  const record = readInstallRecord(dataDir, host.id);
  if (record?.rule_guard === false)
    return [`The rule stops nothing in ${host.name}, which was installed with --no-guard-rules.`];
  if (
    !record ||
    !existsSync(dataPath(dataDir, 'runtime', host.id, record.build, 'hooks', host.id, 'check-action.cjs'))
  )
    return [
      `The hooks for ${host.name} cannot stop an action yet. Run \`hive-mind install ${host.id} --guard-rules\`.`,
    ];
  if (dryRun) return [`This adds a hook to ${config}, which ${host.name} runs before each command and edit.`];

  const site = readSite(host, env, { guardRules: true });
  const before = site.inspect().map(({ message }) => message);
  const changes = new Changes();
  try {
    record.variants = site.variants;
    for (const edit of site.edits.slice(0, 1)) {
      edit.file.assertWritable();
      applyEdit(edit, dataDir, record, changes);
    }
    changes.commit();
  } catch (error) {
    changes.undo();
    if (!isExpected(error)) throw error;
    return [`The rule stops nothing in ${host.name}: ${error.message}`];
  }
  const news = readSite(host, env)
    .inspect()
    .filter(({ level, message }) => level !== 'ok' && !before.includes(message));
  return [
    `Added the hook to ${config}. A session that is open may need a restart.`,
    ...news.map(({ message }) => message),
  ];
}

/** Gives what it did, or would do, in words. */
export function armHosts(hosts: readonly Host[], dataDir: string, { dryRun }: { dryRun: boolean }): string[] {
  const installs = findInstalls(hosts, { ...process.env, HIVE_MIND_DATA_DIR: dataDir }).get(dataDir) ?? [];
  return installs
    .filter(({ host, site, isGone }) => site && !isGone && lacksRuleGuard(host, site))
    .flatMap((install) => arm(install, dryRun));
}
