import { resolve } from 'node:path';
import { readInstallRecord } from '@hive-mind/core';
import type { Env } from '@hive-mind/shim-core/internal';
import { ConfigFile } from '../config/config-file.js';
import {
  addHooks,
  isSameHook,
  keysAround,
  movedHooks,
  ourHooks,
  removeHooks,
} from '../config/hook-entries.js';
import { warning } from '../findings.js';
import type { HookDescription, HostDescription } from '../host-description.js';
import { dataDirOf, dropsHereDocument, hookCommand } from '../runtime/hook-command.js';
import {
  chooseVariants,
  hasTriggers,
  hooksOf,
  type VariantChoices,
  variantsOf,
  withVariants,
} from '../variants.js';
import { hookPlayer } from './hook-player.js';
import { type BareSite, dataDirInUse } from './site.js';

/** A host that runs the hooks in its config. */
export function hookSite(described: HostDescription, env: Env, choices: VariantChoices): BareSite {
  const file = new ConfigFile(resolve(described.configPath(env)));
  const hooks = ourHooks(described, file.text);
  const dataDir = dataDirInUse(env, dataDirOf(hooks.find(({ command }) => command)?.command ?? ''));
  const record = readInstallRecord(dataDir, described.id);
  const isPresent = (hook: HookDescription) => hooks.some(isSameHook(hook));

  // Config folders share a record, and may differ. So it speaks only for a config that has lost our hooks.
  const present = variantsOf(described).filter((variant) => hooksOf(described, variant).some(isPresent));
  const config = record?.configs[file.path];
  const fresh = hasTriggers(dataDir) && record?.rule_guard !== false ? ['guardRules'] : [];
  const variants = chooseVariants(
    described,
    choices,
    hooks.length > 0 ? present : config ? record?.variants : fresh,
  );
  const host = withVariants(described, variants);
  const lost = [...new Set(host.hooks.filter((hook) => !isPresent(hook)).map(({ event }) => event))];

  return {
    env,
    dataDir,
    variants,
    edits: [
      {
        file,
        part: 'our hooks',
        hasOurs: hooks.length > 0,
        add: () =>
          addHooks(host, file, (script) => hookCommand(dataDir, host.id, script, host), config?.created),
        remove: (created) => removeHooks(host, file.text, created),
        assumedCreated: keysAround(hooks),
      },
    ],
    objection: file.objection(host),
    missing:
      lost.length > 0 ? [`${file.path} lacks our ${lost.join(', ')} hook${lost.length > 1 ? 's' : ''}.`] : [],
    hasOurPlugin: host.hasOurPlugin?.(file.value),
    inspect: () => [
      ...(host.takesHereDocument && hooks.some(({ command }) => dropsHereDocument(command))
        ? [
            warning(
              `Our entries in ${file.path} get no payload from a program that sends it as a here-document. Run \`hive-mind upgrade\`.`,
            ),
          ]
        : []),
      ...(host.inspect?.({ env, configPath: file.path, config: file.value, hooks }) ?? []),
    ],
    afterEdits: () =>
      movedHooks(host, file.text, new ConfigFile(file.path).text).flatMap(
        (hook) => host.onMoved?.(hook) ?? [],
      ),
    player: (scratch) => hookPlayer(host, hooks, scratch),
  };
}
