import { existsSync } from 'node:fs';
import { installedHosts, UserError } from '@hive-mind/core';
import {
  findTerminal,
  listTerminals,
  type Mesh,
  requireAccess,
  startTerminal,
  stopTerminal,
  type Terminal,
  withMesh,
} from '@hive-mind/mesh';
import {
  loadPolicy,
  type Policy,
  type Project,
  placeOfProject,
  resolveProject,
} from '@hive-mind/shim-core/internal';
import { endpoint, name, type Served, withMemory } from '../endpoint.js';
import { meshProjects, projectNamed } from '../projects.js';

/** The console is one thread, and keys wait while it does. */
const BUSY = { busyMs: 1000 };

function requireTerminals({ terminals }: Served): void {
  if (!terminals)
    throw new UserError('Terminals are off. Run `hive-mind down`, and then `hive-mind web --terminals`.');
}

const isOpen = (policy: Policy, project: Project, { peer }: Terminal) =>
  !policy.whyNotJoinMesh({ project, folder: peer.checkout ?? project.root ?? '' });

function inMeshOf<Result>(
  { dataDir }: Served,
  key: string,
  work: (mesh: Mesh) => Result,
): Result | undefined {
  const project = meshProjects(dataDir).find((known) => known.key === key);
  return project && withMesh(dataDir, project, work, BUSY);
}

/** A peer's terminal, if it has one and the mesh is open there. */
export const reachTerminal = (served: Served, project: string, peer: string): Terminal | undefined =>
  inMeshOf(served, project, (mesh) => {
    const terminal = findTerminal(mesh, peer);
    return terminal && isOpen(loadPolicy(served.dataDir), mesh.project, terminal) ? terminal : undefined;
  });

export const terminalReads = {
  terminals: endpoint({}, (served) => {
    if (!served.terminals) return { is_on: false, terminals: [], hosts: [] };
    const [{ dataDir, hosts }, policy] = [served, loadPolicy(served.dataDir)];
    const terminals = meshProjects(dataDir, { withPanes: true }).flatMap((project) =>
      withMesh(dataDir, project, listTerminals, BUSY)
        .filter((terminal) => isOpen(policy, project, terminal))
        .map(({ peer, pane, owner }) => ({
          ...peer,
          project: project.key,
          is_ours: Boolean(pane.isOurs),
          pid: owner.pid,
        })),
    );
    const installed = installedHosts(dataDir).map((record) => record.name);
    const startable = hosts.flatMap(({ id, launch }) => (launch ? id : []));
    return {
      is_on: true,
      terminals: terminals.sort((a, b) => a.joined_at.localeCompare(b.joined_at)),
      hosts: startable.sort((a, b) => Number(installed.includes(b)) - Number(installed.includes(a))),
    };
  }),
};

export const terminalWrites = {
  /** Only a host's own program, in a project that we know. */
  'start-peer': endpoint({ project: name, host: name, name: name.optional() }, (served, input) => {
    requireTerminals(served);
    const { dataDir, hosts } = served;
    const host = hosts.find(({ id, launch }) => launch && id === input.host);
    if (!host) throw new UserError(`${input.host} cannot be started from here.`);
    const { root } =
      meshProjects(dataDir).find(({ key }) => key === input.project) ??
      withMemory(served, (memory) => projectNamed(memory, input.project));
    if (!root || !existsSync(root)) throw new UserError('That project has no folder on this machine.');
    const project = resolveProject(root);
    requireAccess(loadPolicy(dataDir), placeOfProject(project));
    return withMesh(
      dataDir,
      project,
      (mesh) => ({
        project: mesh.project.key,
        ...startTerminal(mesh, { name: input.name, host, command: [], cwd: root }),
      }),
      BUSY,
    );
  }),

  'stop-peer': endpoint({ project: name, name }, (served, input) => {
    requireTerminals(served);
    const stopped = inMeshOf(
      served,
      input.project,
      (mesh) => findTerminal(mesh, input.name) && stopTerminal(mesh, input.name),
    );
    if (!stopped) throw new UserError('That terminal has ended already.');
    return stopped;
  }),
};
