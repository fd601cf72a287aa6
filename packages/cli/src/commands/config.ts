import { resolve } from 'node:path';
import { changeSettings, UserError } from '@hive-mind/core';
import { type CommonOptions, command, report, table, UsageError } from '@hive-mind/kit';
import {
  expandHome,
  isSettingName,
  loadSettings,
  resolveDataDir,
  resolveProject,
  resolveSettings,
  type Settings,
  SettingsError,
} from '@hive-mind/shim-core/internal';
import type { Command } from 'commander';
import { offerRemoval } from './sync-projects.js';

const DEFAULTS = resolveSettings({});

function settingName(name: string): keyof Settings {
  if (isSettingName(name)) return name;
  throw new UsageError(`There is no setting "${name}". There are: ${Object.keys(DEFAULTS).join(', ')}.`);
}

/** A folder given relative to here is stored whole, since hooks run elsewhere. */
function listEntry(name: keyof Settings, word: string): string {
  const path = /^\.\.?(?:$|[\\/])/.test(word) ? resolve(word) : word;
  return name === 'own_store' ? (resolveProject(expandHome(path)).root ?? path) : path;
}

/** JSON, or for a list its entries as separate words. */
function parseValue(name: keyof Settings, words: string[]): unknown {
  const text = words.join(' ');
  if (Array.isArray(DEFAULTS[name]) && !text.startsWith('['))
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

async function store(options: CommonOptions, name: keyof Settings, value: unknown): Promise<void> {
  try {
    resolveSettings({ [name]: value });
  } catch (error) {
    throw error instanceof SettingsError ? new UsageError(error.message) : error;
  }
  changeSettings(resolveDataDir(), { [name]: value });
  show(options, { [name]: value ?? DEFAULTS[name] });
  if (['exclude', 'allow', 'project_hosts'].includes(name)) await offerRemoval();
}

function show(options: CommonOptions, settings: Partial<Settings>): void {
  report(options, settings, () =>
    table(Object.entries(settings).map(([name, value]) => [name, JSON.stringify(value)])),
  );
}

function editList(
  options: CommonOptions,
  typed: string,
  words: string[],
  edit: (list: string[], entries: string[]) => string[],
): Promise<void> {
  const name = settingName(typed);
  const list = loadSettings(resolveDataDir())[name];
  if (!Array.isArray(list)) throw new UsageError(`"${name}" is not a list. Use \`config set\`.`);
  return store(
    options,
    name,
    edit(
      list,
      words.map((word) => listEntry(name, word)),
    ),
  );
}

function withoutEntries(list: string[], entries: string[]): string[] {
  const absent = entries.find((entry) => !list.includes(entry));
  if (absent) throw new UserError(`The list has no "${absent}". It has: ${list.join(', ') || 'nothing'}.`);
  return list.filter((entry) => !entries.includes(entry));
}

export function addConfigCommands(program: Command): void {
  const config = program.command('config').description('show or change settings');
  command(config, 'list', 'show every setting', { isDefault: true }).action((options: CommonOptions) =>
    show(options, loadSettings(resolveDataDir())),
  );
  command(config, 'get <name>', 'show one setting').action((typed: string, options: CommonOptions) => {
    const value = loadSettings(resolveDataDir())[settingName(typed)];
    report(options, { [typed]: value }, () => JSON.stringify(value));
  });
  command(config, 'set <name> <value...>', 'change a setting').action(
    (typed: string, words: string[], options: CommonOptions) =>
      store(options, settingName(typed), parseValue(settingName(typed), words)),
  );
  command(config, 'unset <name>', 'go back to the default').action((typed: string, options: CommonOptions) =>
    store(options, settingName(typed), undefined),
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
      changeSettings(resolveDataDir(), { paused: paused || undefined });
      report(options, { paused }, () => `${done} This holds for the hooks that use ${resolveDataDir()}.`);
    });
  }
}
