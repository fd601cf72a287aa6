// Choosing which projects are synced, and taking one off the server.

import {
  type DataFolder,
  findProject,
  listProjects,
  type Memory,
  UserError,
  whileSettingsLocked,
} from '@hive-mind/core';
import {
  keysOf,
  keysOfLinked,
  mergedKey,
  normalizeRemote,
  PERSONAL,
  type Project,
  type Reason,
} from '@hive-mind/shim-core/internal';
import { countByWhereabouts } from './local/whereabouts.js';
import { exclusively, Replica } from './replica.js';
import type { ProjectCount } from './server.js';
import { readChoices, writeState } from './state.js';
import { withServer } from './sync.js';

export interface ProjectScope {
  project: string;
  /** How many of this machine's frames the line is about. */
  frames: number;
  leaves: boolean;
  /** Why it does not. */
  reason?: Reason;
}

/** The projects that have memory here, and the personal frames. One that leaves only in part has a line for each part. */
export function listScope({ memory, scope }: Replica): ProjectScope[] {
  const groups = memory.existing().flatMap(countByWhereabouts);
  const keys = new Set([PERSONAL, ...listProjects(memory).map(({ project }) => project)]);
  return [...keys].flatMap((project): ProjectScope[] => {
    const own = groups.filter(({ key }) => key === project);
    const reason = scope.whyNotSend(project);
    if (reason) return [{ project, frames: framesIn(own), leaves: false, reason }];
    const leaving = {
      project,
      frames: framesIn(own.filter((whereabouts) => scope.mayLeave(whereabouts))),
      leaves: true,
    };
    const staying = framesIn(own) - leaving.frames;
    return staying > 0
      ? [leaving, { project, frames: staying, leaves: false, reason: 'folder excluded' }]
      : [leaving];
  });
}

const framesIn = (groups: { frames: number }[]) => groups.reduce((sum, { frames }) => sum + frames, 0);

export const describeScope = (folder: DataFolder): Promise<ProjectScope[]> => Replica.with(folder, listScope);

/** A remote can be named before any of its memory is here. */
function keyNamed(memory: Memory, name: string, here: Project): string {
  try {
    return mergedKey(memory.settings, findProject(memory, name, here).key);
  } catch (error) {
    const remote = normalizeRemote(name.includes(':') ? name : `https://${name}`, '');
    if (error instanceof UserError && /^[\w-]+(?:\.[\w-]+)+\/./.test(remote)) return remote;
    throw error;
  }
}

/** `only` with no names goes back to the default. Gives the keys that the names stand for. */
export function choose(
  folder: DataFolder,
  choice: 'include' | 'exclude' | 'only',
  names: string[],
  here: Project,
): Promise<string[]> {
  const { dataDir } = folder;
  return Replica.with(folder, ({ memory }) => {
    const keys = [...new Set(names.map((name) => keyNamed(memory, name, here)))];
    const others = (entries: string[]) =>
      entries.filter((entry) => !keysOfLinked(memory.settings, entry).some((key) => keys.includes(key)));
    whileSettingsLocked(dataDir, () => {
      const before = readChoices(dataDir);
      const [include, exclude] = [others(before.include), others(before.exclude)];
      const changes = {
        include: { include: [...include, ...keys] },
        exclude: { exclude: [...exclude, ...keys] },
        only: keys.length > 0 ? { include: keys, only: true } : { only: false },
      };
      writeState(dataDir, 'choices', { ...before, include, exclude, ...changes[choice] });
    });
    return keys;
  });
}

/** Of the server's projects, those that this machine has sent some of and would not send now, or that are `named`. */
export function leftOnServer(
  { memory, scope }: Replica,
  there: ProjectCount[],
  named: string[] = [],
): ProjectCount[] {
  return there.filter(
    ({ project, from_here }) =>
      named.includes(mergedKey(memory.settings, project)) || (from_here > 0 && scope.whyNotSend(project)),
  );
}

/** It connects only if there could be any. */
export function findLeftovers(folder: DataFolder, named: string[] = []): Promise<ProjectCount[]> {
  const { dataDir } = folder;
  return Replica.with(folder, (replica) => {
    const isNarrowed = listScope(replica)
      .map(({ project }) => replica.scope.whyNotSend(project))
      .some((reason) => reason && reason !== 'no remote');
    if (!isNarrowed && named.length === 0) return [];
    return withServer(dataDir, async (server, machine) =>
      leftOnServer(replica, await server.projects(machine), named),
    );
  });
}

/** Erases projects from the server, whoever sent their frames. Every machine keeps what it has. Gives the count. */
export function removeFromServer(
  folder: DataFolder,
  projects: string[],
  notify?: (message: string) => void,
): Promise<number> {
  const { dataDir } = folder;
  const remove = ({ memory }: Replica) =>
    withServer(dataDir, async (server, machine) => {
      const keys = projects.flatMap((project) => keysOf(memory.settings, project));
      // The server is not told the name of a project that it never had.
      const there = (await server.projects(machine))
        .map(({ project }) => project)
        .filter((key) => keys.includes(key));
      return there.length > 0 ? server.withdraw(machine, there) : 0;
    });
  return exclusively(dataDir, () => Replica.with(folder, remove), { notify });
}
