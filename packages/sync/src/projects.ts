// Choosing which projects are synced, and taking one off the server.
import { countByOrigin, listProjects, type Memory, nameProject, UserError } from '@hive-mind/core';
import {
  keysOf,
  keysOfLinked,
  mergedKey,
  normalizeRemote,
  PERSONAL,
  type Project,
} from '@hive-mind/shim-core/internal';
import { exclusively, Replica } from './replica.js';
import type { Holdback } from './scope.js';
import type { ProjectCount } from './server.js';
import { readChoices, writeState } from './state.js';
import { withServer } from './sync.js';

export interface ProjectScope {
  project: string;
  /** How many of this machine's frames the line is about. */
  frames: number;
  leaves: boolean;
  /** Why it does not. */
  reason?: Holdback;
}

/** The projects that have memory here, and the personal frames. One that leaves only in part has a line for each part. */
export function listScope({ memory, scope }: Replica): ProjectScope[] {
  const origins = memory.existing().flatMap(countByOrigin);
  const keys = new Set([PERSONAL, ...listProjects(memory).map(({ project }) => project)]);
  return [...keys].flatMap((project): ProjectScope[] => {
    const own = origins.filter(({ key }) => key === project);
    const reason = scope.holdbackOf(project);
    if (reason) return [{ project, frames: framesIn(own), leaves: false, reason }];
    const leaving = {
      project,
      frames: framesIn(own.filter((origin) => scope.mayLeave(origin))),
      leaves: true,
    };
    const staying = framesIn(own) - leaving.frames;
    return staying > 0
      ? [leaving, { project, frames: staying, leaves: false, reason: 'folder excluded' }]
      : [leaving];
  });
}

const framesIn = (groups: { frames: number }[]) => groups.reduce((sum, { frames }) => sum + frames, 0);

export const describeScope = (dataDir: string): Promise<ProjectScope[]> => Replica.with(dataDir, listScope);

/** A remote can be named before any of its memory is here. */
function keyNamed(memory: Memory, name: string, here: Project): string {
  try {
    return mergedKey(memory.settings, nameProject(memory, name, here).key);
  } catch (error) {
    const remote = normalizeRemote(name.includes(':') ? name : `https://${name}`, '');
    if (error instanceof UserError && /^[\w-]+(?:\.[\w-]+)+\/./.test(remote)) return remote;
    throw error;
  }
}

/** `only` with no names goes back to the default. Gives the keys that the names stand for. */
export function choose(
  dataDir: string,
  choice: 'include' | 'exclude' | 'only',
  names: string[],
  here: Project,
): Promise<string[]> {
  return Replica.with(dataDir, ({ memory }) => {
    const keys = [...new Set(names.map((name) => keyNamed(memory, name, here)))];
    const others = (entries: string[]) =>
      entries.filter((entry) => !keysOfLinked(memory.settings, entry).some((key) => keys.includes(key)));
    const before = readChoices(dataDir);
    const [include, exclude] = [others(before.include), others(before.exclude)];
    const changes = {
      include: { include: [...include, ...keys] },
      exclude: { exclude: [...exclude, ...keys] },
      only: keys.length > 0 ? { include: keys, only: true } : { only: false },
    };
    writeState(dataDir, 'choices', { ...before, include, exclude, ...changes[choice] });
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
      named.includes(mergedKey(memory.settings, project)) || (from_here > 0 && scope.holdbackOf(project)),
  );
}

/** It connects only if there could be any. */
export function findLeftovers(dataDir: string, named: string[] = []): Promise<ProjectCount[]> {
  return Replica.with(dataDir, (replica) => {
    const isNarrowed = listScope(replica)
      .map(({ project }) => replica.scope.holdbackOf(project))
      .some((reason) => reason && reason !== 'no remote');
    if (!isNarrowed && named.length === 0) return [];
    return withServer(dataDir, async (server, machine) =>
      leftOnServer(replica, await server.projects(machine), named),
    );
  });
}

/** Erases projects from the server, whoever sent their frames. Every machine keeps what it has. Gives the count. */
export function removeFromServer(
  dataDir: string,
  projects: string[],
  notify?: (message: string) => void,
): Promise<number> {
  const remove = ({ memory }: Replica) =>
    withServer(dataDir, async (server, machine) => {
      const keys = projects.flatMap((project) => keysOf(memory.settings, project));
      // The server is not told the name of a project that it never had.
      const there = (await server.projects(machine))
        .map(({ project }) => project)
        .filter((key) => keys.includes(key));
      return there.length > 0 ? server.withdraw(machine, there) : 0;
    });
  return exclusively(dataDir, () => Replica.with(dataDir, remove), { notify });
}
