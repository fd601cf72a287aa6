import { readFileSync } from 'node:fs';
import { readInstallRecord, UserError } from '@hive-mind/core';
import { asString, DATA_DIR_MARK, type Env } from '@hive-mind/shim-core/internal';
import { TextFile } from '../config/text-file.js';
import type { PluginConfig, PluginHost } from '../plugin-description.js';
import { runLogged } from '../rehearsal.js';
import { built } from '../runtime/deploy.js';
import { chooseVariants, type VariantChoices } from '../variants.js';
import { type BareSite, dataDirInUse, type Edit } from './site.js';

const PART = 'our plugin';
const MARKED = new RegExp(`"${DATA_DIR_MARK}(?:[^"\\\\]|\\\\.)+"`);

function pluginFileEdit(file: TextFile, source: string, dataDir: string): Edit {
  const hasOurs = file.bytes !== undefined;
  return {
    file,
    part: PART,
    hasOurs,
    isOurs: true,
    add() {
      const text = readFileSync(source, 'utf8').replaceAll(`"${DATA_DIR_MARK}"`, () =>
        JSON.stringify(DATA_DIR_MARK + dataDir),
      );
      if (hasOurs && MARKED.test(text) && !MARKED.test(file.text)) {
        throw new UserError(`${file.path} is not ours, so it was left untouched. Move it and try again.`);
      }
      return { text, created: [] };
    },
    remove: () => '',
    assumedCreated: [[]],
  };
}

function configEdit(config: PluginConfig): Edit {
  const file = new TextFile(config.path);
  return {
    file,
    part: PART,
    // An entry that the user has switched off is still ours to remove.
    hasOurs:
      config.has(file.text) || (file.text.includes('hive-mind') && config.remove(file.text) !== file.text),
    add: () => ({ text: config.add(file.text), created: [] }),
    // A file that we made and nobody has changed goes whole, with the keys that our entry needed.
    remove: (created) => (created.length > 0 && file.text === config.add('') ? '' : config.remove(file.text)),
    assumedCreated: [],
  };
}

/** A host that loads our files into its own process. */
export function pluginSite(host: PluginHost, env: Env, choices: VariantChoices): BareSite {
  const files = Object.entries(host.files(env)).map(([path, name]) => ({ file: new TextFile(path), name }));
  const marked = files.map(({ file }) => MARKED.exec(file.text)?.[0]).find(Boolean);
  const recorded: string | undefined = marked && JSON.parse(marked).slice(DATA_DIR_MARK.length);
  const dataDir = dataDirInUse(env, recorded);
  // Without the mark among them, files of these names are someone else's.
  const fileEdits = files.map(({ file, name }) => ({
    ...pluginFileEdit(file, built('plugins', host.id, name), dataDir),
    ...(!marked && { hasOurs: false }),
  }));
  const configs = (host.configs?.(env) ?? []).map((config) => ({ config, edit: configEdit(config) }));

  return {
    env,
    dataDir,
    variants: chooseVariants(host, choices, readInstallRecord(dataDir, host.id)?.variants),
    edits: [...fileEdits, ...configs.map(({ edit }) => edit)],
    missing: [
      ...fileEdits.filter(({ hasOurs }) => !hasOurs).map(({ file }) => `${file.path} is missing.`),
      ...configs
        .filter(({ config, edit }) => !config.has(edit.file.text))
        .map(({ config }) => `${config.path} does not turn on ${PART}.`),
    ],
    inspect: () => host.inspect?.(env) ?? [],
    player:
      (scratch) =>
      async (turn, ...roles) => {
        const [command, ...args] = host.rehearsal(env, built('plugins', host.id));
        const input = JSON.stringify({ ...turn, roles: roles.filter(Boolean) });
        return (
          asString(
            (await runLogged({ subject: 'The plugin', shim: host.id, command, args, input }, scratch))
              .context,
          ) ?? ''
        );
      },
  };
}
