import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { allProjectRows, type Memory } from '@hive-mind/core';
import {
  expandHome,
  keysOf,
  keysOfLinked,
  mergedKey,
  ownStoreFolder,
  PERSONAL,
  type Place,
  type Project,
  placeOfProject,
  type Reason,
  resolveProject,
  type Settings,
  type SyncChoice,
  shortHash,
} from '@hive-mind/shim-core/internal';
import type { Whereabouts } from './local/whereabouts.js';
import { type Choices, readChoices, readState, writeState } from './state.js';

interface Ruling {
  /** Why none of it leaves. */
  reason?: Reason;
  /** Where its arriving frames are filed, if they are wanted. */
  home?: Project;
}

/** Other keys are folders, or names such as `source:chatgpt`. */
const looksLikeRemote = (key: string) => !/^(?:[\\/]|[\w-]+:)/.test(key);

/** The settings and choices that a scope depends on. */
export function rulesOf(settings: Settings, choices: Choices): string {
  const { exclude, allow, project_hosts, merged_projects, own_store, retention_days } = settings;
  return JSON.stringify([choices, exclude, allow, project_hosts, merged_projects, own_store, retention_days]);
}

/** Which projects leave this machine, and which may come to it. */
export class Scope {
  readonly choices: Choices;
  /** Those that have memory here, a row for each clone. */
  private readonly stored: Project[];
  /** An excluded folder has no memory to be known by, so the folders that the settings name are looked at too. */
  private readonly named: Place[];
  /** For a hash of each isolated project's key, its entry in `own_store`. */
  private readonly homes: Record<string, string>;
  private readonly rulings = new Map<string, Ruling>();

  constructor(private readonly memory: Memory) {
    const { settings, policy, dataDir } = memory;
    this.choices = readChoices(dataDir);
    this.stored = memory.existing().flatMap(allProjectRows);
    this.named = [...settings.exclude, ...settings.allow]
      .map((entry) => expandHome(entry).replace(/\/\*\*$/, ''))
      .filter((folder) => isAbsolute(folder) && existsSync(folder))
      .map((folder) => ({ project: resolveProject(folder), folder }))
      // Excluding a part of a project says nothing of the rest.
      .filter((place) => !policy.whyNotStore(place) || policy.whyNotStore({ ...place, folder: '' }));
    const remembered = Object.entries(readState(dataDir, 'homes') ?? {});
    const isolated = this.stored.map((project) => [
      shortHash(project.key),
      ownStoreFolder(settings, project),
    ]);
    this.homes = Object.fromEntries(
      [...remembered, ...isolated].filter(([, folder]) => folder && settings.own_store.includes(folder)),
    );
  }

  /** It changes whenever something that was passed over may be wanted. */
  get signature(): string {
    const { settings, paths } = this.memory;
    const keys = [...new Set(this.stored.map(({ key }) => key))].sort();
    // Under `allow`, a project comes in only once it has a clone here.
    const special = keys.filter((key) =>
      settings.allow.length > 0
        ? this.homeOf(key) && key !== PERSONAL
        : ['folder excluded', 'limited to hosts'].includes(this.whyNotSend(key) ?? ''),
    );
    return shortHash(rulesOf(settings, this.choices), ...paths, ...special);
  }

  rememberHomes(): void {
    const { dataDir } = this.memory;
    if (JSON.stringify(this.homes) !== JSON.stringify(readState(dataDir, 'homes') ?? {}))
      writeState(dataDir, 'homes', this.homes);
  }

  whyNotSend(key: string): Reason | undefined {
    return this.rulingOn(key).reason;
  }

  homeOf(key: string): Project | undefined {
    return this.rulingOn(key).home;
  }

  /** `exclude` can name a part of a project, or one of its clones, and can be set after a frame was captured there. */
  mayLeave({ key, root, cwd, beganIn }: Whereabouts): boolean {
    const project = { key, root: root ?? undefined };
    const { policy, settings } = this.memory;
    if (this.whyNotSend(key) || policy.whyNotSendFrame({ project, folder: cwd }, beganIn)) return false;
    const part = policy.partAt(cwd);
    return (
      !part || !policy.whyNotSendPart(part, this.choiceOf(keysOf(settings, part.key), [placeOfProject(part)]))
    );
  }

  private rulingOn(key: string): Ruling {
    const ruling = this.rulings.get(key) ?? this.judge(key);
    this.rulings.set(key, ruling);
    return ruling;
  }

  private choiceOf(keys: string[], clones: Place[]): SyncChoice {
    const { include, exclude, only } = this.choices;
    const isNamed = (entry: string) =>
      keysOfLinked(this.memory.settings, entry).some((named) => keys.includes(named));
    // A folder that was excluded by its path stays so when it gains a remote.
    if (exclude.some((entry) => isNamed(entry) || clones.some(({ project }) => project.root === entry)))
      return 'excluded';
    if (include.some(isNamed)) return 'included';
    return only ? 'not listed' : undefined;
  }

  private judge(key: string): Ruling {
    const { settings, policy } = this.memory;
    const keys = keysOf(settings, key);
    const known = [...this.stored.map(placeOfProject), ...this.named].filter(
      ({ project }) => project.root && keys.includes(project.key),
    );
    const clones = known.length > 0 ? known : [placeOfProject({ key })];
    const choice = this.choiceOf(keys, clones);
    const hasRemote =
      looksLikeRemote(mergedKey(settings, key)) || clones.some(({ project }) => hasRemoteOnDisk(project));
    const reason = policy.whyNotSend(clones, choice, hasRemote);

    const folder = keys.map((each) => this.homes[shortHash(each)]).find(Boolean);
    if (policy.whyNotSync(clones, choice) || (folder && !existsSync(expandHome(folder)))) return { reason };
    const root = clones.find((clone) => !policy.whyNotStore(clone))?.project.root;
    return { reason, home: { key: mergedKey(settings, key), root } };
  }
}

/** A remote can be a folder too. */
const hasRemoteOnDisk = ({ key, root }: Project) =>
  Boolean(root && root !== key && resolveProject(root).key === key);
