import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { allProjectRows, type Memory, type Origin } from '@hive-mind/core';
import {
  expandHome,
  hostLimits,
  isFolderAllowed,
  keysOf,
  keysOfLinked,
  mergedKey,
  ownStoreFolder,
  PERSONAL,
  type Project,
  resolveProject,
  type Settings,
  shortHash,
} from '@hive-mind/shim-core/internal';
import { type Choices, readChoices, readState, writeState } from './state.js';

/** Why a project stays on this machine. With the first three, none of it is taken in either. */
export type Holdback = 'excluded' | 'not listed' | 'folder excluded' | 'limited to hosts' | 'no remote';

/** `folder` is the part of it that a setting names. */
type Clone = Project & { folder?: string };

interface Standing {
  holdback?: Holdback;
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
  private readonly named: Clone[];
  /** For a hash of each isolated project's key, its entry in `own_store`. */
  private readonly homes: Record<string, string>;
  private readonly standings = new Map<string, Standing>();
  private readonly folders = new Map<string, boolean>();

  constructor(private readonly memory: Memory) {
    const { settings, dataDir } = memory;
    this.choices = readChoices(dataDir);
    this.stored = memory.existing().flatMap(allProjectRows);
    this.named = [...settings.exclude, ...settings.allow]
      .map((entry) => expandHome(entry).replace(/\/\*\*$/, ''))
      .filter((folder) => isAbsolute(folder) && existsSync(folder))
      .map((folder) => ({ ...resolveProject(folder), folder }))
      // Excluding a part of a project says nothing of the rest.
      .filter(
        (clone) => isFolderAllowed(settings, clone.folder, clone) || !isFolderAllowed(settings, '', clone),
      );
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
        : ['folder excluded', 'limited to hosts'].includes(this.holdbackOf(key) ?? ''),
    );
    return shortHash(rulesOf(settings, this.choices), ...paths, ...special);
  }

  rememberHomes(): void {
    const { dataDir } = this.memory;
    if (JSON.stringify(this.homes) !== JSON.stringify(readState(dataDir, 'homes') ?? {}))
      writeState(dataDir, 'homes', this.homes);
  }

  holdbackOf(key: string): Holdback | undefined {
    return this.standingOf(key).holdback;
  }

  homeOf(key: string): Project | undefined {
    return this.standingOf(key).home;
  }

  /** `exclude` can name a part of a project, or one of its clones, and can be set after a frame was captured there. */
  mayLeave({ key, root, cwd, beganIn }: Origin): boolean {
    const project = { key, root: root ?? undefined };
    return !this.holdbackOf(key) && this.allows(project, cwd) && this.allows(project, beganIn || cwd);
  }

  private allows(project: Project, cwd: string): boolean {
    if (!cwd && !project.root) return true;
    const { settings } = this.memory;
    const place = `${project.root}\n${cwd}`;
    // With no root, the folder is that of a document. Only `exclude` applies to it, but to a personal one too.
    const isAllowed =
      this.folders.get(place) ??
      (project.root
        ? isFolderAllowed(settings, cwd, project)
        : isFolderAllowed({ ...settings, allow: [] }, cwd, { key: cwd }));
    this.folders.set(place, isAllowed);
    return isAllowed;
  }

  private standingOf(key: string): Standing {
    const standing = this.standings.get(key) ?? this.judge(key);
    this.standings.set(key, standing);
    return standing;
  }

  private judge(key: string): Standing {
    const { settings } = this.memory;
    const keys = keysOf(settings, key);
    const clones = [...this.stored, ...this.named].filter((clone) => clone.root && keys.includes(clone.key));
    const isNamed = (entry: string) => keysOfLinked(settings, entry).some((named) => keys.includes(named));
    // A folder that was excluded by its path stays so when it gains a remote.
    if (this.choices.exclude.some((entry) => isNamed(entry) || clones.some(({ root }) => root === entry)))
      return { holdback: 'excluded' };
    const isIncluded = this.choices.include.some(isNamed);
    if (this.choices.only && !isIncluded) return { holdback: 'not listed' };

    const candidates: Clone[] = clones.length > 0 ? clones : [{ key }];
    const allowed = candidates.find((clone) =>
      isFolderAllowed(settings, clone.folder ?? clone.root ?? '', clone),
    );
    if (!allowed) return { holdback: 'folder excluded' };

    // Another machine would not know of the limit.
    const isLimited = candidates.some((clone) => hostLimits(settings, clone).length > 0);
    const hasRemote = looksLikeRemote(mergedKey(settings, key)) || clones.some(hasRemoteOnDisk);
    const holdback = isLimited ? 'limited to hosts' : hasRemote ? undefined : 'no remote';
    const folder = keys.map((each) => this.homes[shortHash(each)]).find(Boolean);
    const isAway = folder && !existsSync(expandHome(folder));
    return {
      holdback: isIncluded ? undefined : holdback,
      home: isAway ? undefined : { key: mergedKey(settings, key), root: allowed.root },
    };
  }
}

/** A remote can be a folder too. */
const hasRemoteOnDisk = ({ key, root }: Project) =>
  Boolean(root && root !== key && resolveProject(root).key === key);
