import { resolve } from 'node:path';
import { changeSettings, settingsOf, UserError } from '@hive-mind/core';
import {
  type CommonOptions,
  command,
  dataFolder,
  report,
  table,
  UsageError,
  withMemory,
} from '@hive-mind/kit';
import {
  expandHome,
  type JsonObject,
  readSettingsFile,
  resolveDataDir,
  resolveProject,
  resolveSetting,
  type Setting,
} from '@hive-mind/shim-core/internal';
import { offerRemoval } from '@hive-mind/sync';
import type { Command } from 'commander';
import { FEATURES } from '../features.js';

const KNOWN = settingsOf(FEATURES);

function settingNamed(name: string): Setting<unknown> {
  if (Object.hasOwn(KNOWN, name)) return KNOWN[name] as Setting<unknown>;
  throw new UsageError(`There is no setting "${name}". There are: ${Object.keys(KNOWN).join(', ')}.`);
}

const currentValue = (name: string, written = readSettingsFile(resolveDataDir())) =>
  resolveSetting(written, name, settingNamed(name));

/** A folder given relative to here is stored whole, since hooks run elsewhere. */
function listEntry(name: string, word: string): string {
  const path = /^\.\.?(?:$|[\\/])/.test(word) ? resolve(word) : word;
  return name === 'own_store' ? (resolveProject(expandHome(path)).root ?? path) : path;
}

/** JSON, or for a list its entries as separate words. */
function parseValue(name: string, words: string[]): unknown {
  const text = words.join(' ');
  if (Array.isArray(settingNamed(name).fallback) && !text.startsWith('['))
    return words.map((word) => listEntry(name, word));
  try {
    const value: unknown = JSON.parse(text);
    return Array.isArray(value)
      ? value.map((entry) => (typeof entry === 'string' ? listEntry(name, entry) : entry))
      : value;
  } catch {
    return text;
  }
}

/** `change` is given the file as it is under the lock. */
async function store(
  options: CommonOptions,
  name: string,
  change: (written: JsonObject) => unknown,
): Promise<void> {
  const { accepts, expects } = settingNamed(name);
  const changes = changeSettings(resolveDataDir(), (written) => {
    const value = change(written);
    if (value != null && !accepts(value))
      throw new UsageError(`"${name}" in config.json must be ${expects}.`);
    return { [name]: value };
  });
  show(options, { [name]: currentValue(name, changes) });
  if (!['exclude', 'allow', 'project_hosts'].includes(name)) return;
  await withMemory(FEATURES, (memory) => {
    for (const feature of FEATURES) feature.afterRulesChange?.(memory);
  });
  await offerRemoval(dataFolder(FEATURES));
}

function show(options: CommonOptions, settings: JsonObject): void {
  report(options, settings, () =>
    table(Object.entries(settings).map(([name, value]) => [name, JSON.stringify(value)])),
  );
}

function editList(
  options: CommonOptions,
  name: string,
  words: string[],
  edit: (list: string[], entries: string[]) => string[],
): Promise<void> {
  if (!Array.isArray(settingNamed(name).fallback))
    throw new UsageError(`"${name}" is not a list. Use \`config set\`.`);
  const entries = words.map((word) => listEntry(name, word));
  return store(options, name, (written) => edit(currentValue(name, written) as string[], entries));
}

function withoutEntries(list: string[], entries: string[]): string[] {
  const absent = entries.find((entry) => !list.includes(entry));
  if (absent) throw new UserError(`The list has no "${absent}". It has: ${list.join(', ') || 'nothing'}.`);
  return list.filter((entry) => !entries.includes(entry));
}

export function addConfigCommands(program: Command): void {
  const config = program.command('config').description('show or change settings');
  command(config, 'list', 'show every setting', { isDefault: true }).action((options: CommonOptions) =>
    show(options, Object.fromEntries(Object.keys(KNOWN).map((name) => [name, currentValue(name)]))),
  );
  command(config, 'get <name>', 'show one setting').action((typed: string, options: CommonOptions) => {
    const value = currentValue(typed);
    report(options, { [typed]: value }, () => JSON.stringify(value));
  });
  command(config, 'set <name> <value...>', 'change a setting').action(
    (typed: string, words: string[], options: CommonOptions) =>
      store(options, typed, () => parseValue(typed, words)),
  );
  command(config, 'unset <name>', 'go back to the default').action((typed: string, options: CommonOptions) =>
    store(options, typed, () => undefined),
  );
  command(config, 'add <name> <folder...>', 'add to a list').action(
    (typed: string, words: string[], options: CommonOptions) =>
      editList(options, typed, words, (list, entries) => [...new Set([...list, ...entries])]),
  );
  command(config, 'remove <name> <folder...>', 'take out of a list').action(
    (typed: string, words: string[], options: CommonOptions) =>
      editList(options, typed, words, withoutEntries),
  );

  for (const [name, description, paused, done] of [
    [
      'pause',
      'stop capturing and injecting',
      true,
      'Paused. Nothing said from now until `resume` is stored, even by a later harvest.',
    ],
    ['resume', 'undo pause', false, 'Resumed.'],
  ] as const) {
    command(program, name, description).action((options: CommonOptions) => {
      changeSettings(resolveDataDir(), () => ({ paused: paused || undefined }));
      report(options, { paused }, () => `${done} This holds for the hooks that use ${resolveDataDir()}.`);
    });
  }
}
