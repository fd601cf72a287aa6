import { join } from 'node:path';
import { type Finding, type PluginHost, problem, warning } from '@hive-mind/installer';
import { type Env, readIfExists } from '@hive-mind/shim-core/internal';
import { addProposals } from './commands/proposals.js';
import { addReview } from './commands/review.js';
import { addSenders } from './commands/senders.js';
import { disable, enable, isEnabled, PLUGIN_NAME, pluginList } from './config-yaml.js';
import { hermesHomes, hermesRoot } from './homes.js';
import { Mirror } from './mirror/mirror.js';
import { profile } from './profile.js';
import { findPython } from './python.js';
import { recoverMissedTurns } from './recovery.js';
import { YAML_SYNTAX } from './yaml-syntax.js';

const PLUGIN_FILES = ['plugin.yaml', '__init__.py', 'child.py', 'hooks.py', 'missed.py', 'surroundings.py'];

const pluginFolder = (home: string) => join(home, 'plugins', PLUGIN_NAME);
const configPaths = (env: Env) => hermesHomes(env).map((home) => join(home, 'config.yaml'));

function inspect(env: Env): Finding[] {
  const disabledIn = configPaths(env).filter((path) =>
    pluginList(readIfExists(path) ?? '', 'disabled').includes(PLUGIN_NAME),
  );
  return [
    ...disabledIn.map((path) => problem(`${path} lists ${PLUGIN_NAME} in plugins.disabled.`)),
    ...(env.HERMES_SAFE_MODE ? [warning('HERMES_SAFE_MODE is set, and makes Hermes skip all plugins.')] : []),
  ];
}

export const host: PluginHost = {
  kind: 'plugin',
  ...profile,
  provider: 'the model provider that Hermes uses',
  version: { programs: ['hermes'], known: ['0.19.0'] },
  variants: { guardEdits: {}, failureHints: {} },
  addCommands(program, features) {
    addSenders(program, host);
    addReview(program, host);
    addProposals(program, host, features);
  },
  home: hermesRoot,
  files: (env) =>
    Object.fromEntries(
      hermesHomes(env).flatMap((home) => PLUGIN_FILES.map((file) => [join(pluginFolder(home), file), file])),
    ),
  configs: (env) =>
    configPaths(env).map((path) => ({
      path,
      has: isEnabled,
      add: (text) => enable(text, path),
      remove: (text) => disable(text, path),
    })),
  // Only for taking out the server that earlier versions registered.
  mcp: { paths: configPaths, key: ['mcp_servers'], syntax: YAML_SYNTAX },
  inspect,
  // -B, so that a rehearsal leaves no bytecode beside the plugin.
  rehearsal: (env, built) => [
    findPython(env),
    '-B',
    join(built, 'stand_in.py'),
    pluginFolder(hermesRoot(env)),
  ],
  async afterInstall(env, dataDir) {
    for (const home of hermesHomes(env)) new Mirror(dataDir, home).sync();
    await recoverMissedTurns(dataDir);
  },
};
