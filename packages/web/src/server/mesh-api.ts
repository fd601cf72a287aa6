import { type Memory, UserError } from '@hive-mind/core';
import {
  CONSOLE,
  createTask,
  joinAs,
  listEvents,
  listHandoffs,
  listLocks,
  listMessages,
  listPeers,
  listTasks,
  type Mesh,
  type Peer,
  releaseLock,
  requireAccess,
  sendMessage,
  wakeRecipients,
  wakingLine,
  withMesh,
} from '@hive-mind/mesh';
import { placeOfProject } from '@hive-mind/shim-core/internal';
import { z } from 'zod';
import { endpoint, name, reader, wholeNumber, withMemory, writer } from './endpoint.js';
import { meshProjects, projectNamed } from './projects.js';

const MAX_ITEMS = 200;
const RECENT = 50;

function inMesh<Result>(memory: Memory, key: string, work: (mesh: Mesh) => Result): Result {
  const { dataDir, settings, options } = memory;
  if (!settings.mesh) throw new UserError('The mesh is off. `hive-mind config set mesh true` turns it on.');
  const project = meshProjects(dataDir).find((known) => known.key === key) ?? projectNamed(memory, key);
  return withMesh(dataDir, project, work, { busyMs: options.busyMs });
}

/** A person acts as the peer `console`. If the act is refused, that peer has not joined either. */
function act<Result>(memory: Memory, key: string, work: (mesh: Mesh, peer: Peer) => Result): Result {
  return inMesh(memory, key, (mesh) => {
    requireAccess(memory.policy, placeOfProject(mesh.project));
    return mesh.change(() => work(mesh, joinAs(mesh, CONSOLE)));
  });
}

function boardOf(mesh: Mesh) {
  const finished = listTasks(mesh, { all: true })
    .filter(({ status }) => status === 'done' || status === 'abandoned')
    .sort((a, b) => b.updated_at.localeCompare(a.updated_at));
  return [...listTasks(mesh).slice(0, MAX_ITEMS), ...finished.slice(0, RECENT)];
}

export const meshReads = {
  mesh: reader({ project: name }, (memory, { project }) =>
    inMesh(memory, project, (mesh) => ({
      peers: listPeers(mesh).slice(-MAX_ITEMS),
      tasks: boardOf(mesh),
      locks: listLocks(mesh).slice(-MAX_ITEMS),
      messages: listMessages(mesh, { limit: RECENT }),
      handoffs: listHandoffs(mesh, memory, { all: true }).slice(-RECENT),
      events: listEvents(mesh, { limit: RECENT }),
    })),
  ),
};

export const meshWrites = {
  'create-task': writer(
    { project: name, title: z.string(), details: z.string().optional(), priority: z.number().optional() },
    (memory, { project, ...task }) => act(memory, project, (mesh, peer) => createTask(mesh, peer, task)),
  ),

  'send-message': endpoint(
    { project: name, to: name, text: z.string() },
    async (served, { project, ...draft }) => {
      const { mesh, sent } = withMemory(
        served,
        (memory) =>
          act(memory, project, (open, peer) => ({ mesh: open, sent: sendMessage(open, peer, draft) })),
        { writes: true },
      );
      const wakings = await wakeRecipients(mesh, sent, {
        hosts: served.hosts,
        mayType: true,
        byPerson: true,
      });
      return { ...sent, wakings, outcomes: wakings.map(wakingLine) };
    },
  ),

  /** By its id, since by the time a person clicks, another peer may hold the same file. */
  'release-lock': writer({ project: name, id: wholeNumber }, (memory, { project, id }) =>
    act(memory, project, (mesh, peer) => {
      const lock = listLocks(mesh).find((held) => held.id === id);
      if (!lock) throw new UserError('That lock has ended already.');
      return releaseLock(mesh, peer, lock.resource, { force: true });
    }),
  ),
};
