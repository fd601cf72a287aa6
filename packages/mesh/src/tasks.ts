import { UserError } from '@hive-mind/core';
import { cleanLine, cleanText } from './input.js';
import { type Mesh, SHOWN } from './mesh.js';
import { livePeers, type Peer } from './peers.js';
import { Refusal } from './refusal.js';

export const TASK_STATUSES = [
  'pending',
  'claimed',
  'running',
  'review',
  'blocked',
  'done',
  'abandoned',
] as const;
export type TaskStatus = (typeof TASK_STATUSES)[number];
export const MAX_PRIORITY = 10;

export interface Task {
  id: number;
  title: string;
  details?: string;
  /** The latest word on it, such as why it is blocked. */
  note?: string;
  status: TaskStatus;
  /** From 0 to 10, which is the most pressing. */
  priority: number;
  owner?: string;
  /** It is unfinished and its owner is stale or has exited, so anyone may claim it. */
  owner_gone?: boolean;
  created_by: string;
  updated_by: string;
  created_at: string;
  updated_at: string;
}

const IS_OPEN = "status NOT IN ('done', 'abandoned')";

export const isFinished = ({ status }: Pick<Task, 'status'>): boolean =>
  status === 'done' || status === 'abandoned';

/** The most pressing first, then the oldest. */
function selectTasks(mesh: Mesh, condition: string, params: number[] = [], limit = -1): Task[] {
  const tasks = mesh.select<Task>(
    `SELECT id, title, details, note, status, priority, owner, created_by, updated_by, created_at, updated_at
     FROM tasks WHERE project = ? AND ${SHOWN} AND ${condition} ORDER BY priority DESC, id LIMIT ${limit}`,
    ...params,
  );
  const owned = tasks.filter((task) => task.owner && !isFinished(task));
  const live = new Set(owned.length > 0 ? livePeers(mesh).map(({ name }) => name) : []);
  for (const task of owned) if (!live.has(task.owner ?? '')) task.owner_gone = true;
  return tasks;
}

export const listTasks = (mesh: Mesh, { all = false } = {}): Task[] => selectTasks(mesh, all ? '1' : IS_OPEN);

export const findTask = (mesh: Mesh, id: number): Task | undefined => selectTasks(mesh, 'id = ?', [id])[0];

export function requireTask(mesh: Mesh, id: number): Task {
  const task = findTask(mesh, id);
  if (!task) throw new UserError(`This project has no task ${id}.`);
  return task;
}

function checkPriority(priority: number): number {
  if (Number.isInteger(priority) && priority >= 0 && priority <= MAX_PRIORITY) return priority;
  throw new UserError(`A priority is a whole number from 0 to ${MAX_PRIORITY}.`);
}

export function createTask(
  mesh: Mesh,
  peer: Peer,
  { title, details, priority = 0 }: { title: string; details?: string; priority?: number },
): Task {
  const fields = {
    title: cleanLine(mesh.hidden.maskRaw(title), 'The title'),
    details: details ? cleanText(mesh.hidden.maskRaw(details), 'The description') : null,
    priority: checkPriority(priority),
  };
  return mesh.change(() => {
    const now = Date.now();
    const made = { created_by: peer.name, updated_by: peer.name, created_at: now, updated_at: now };
    const id = mesh.insert('tasks', { folder: mesh.folder, ...fields, ...made, status: 'pending' });
    mesh.record(peer.name, 'task.created', id);
    return requireTask(mesh, id);
  });
}

function save(mesh: Mesh, by: Peer, { id, status, owner, note, priority }: Task): Task {
  mesh.store.run(
    'UPDATE tasks SET status = ?, owner = ?, note = ?, priority = ?, updated_by = ?, updated_at = ? WHERE id = ?',
    status,
    owner ?? null,
    note ?? null,
    priority,
    by.name,
    Date.now(),
    id,
  );
  return requireTask(mesh, id);
}

function refuse({ id, status, owner }: Task): never {
  const state = isFinished({ status }) ? `is ${status} already` : `belongs to ${owner} (${status})`;
  throw new Refusal(`Task ${id} ${state}.`, { id, status, owner });
}

const isAnothers = (task: Task, peer: Peer) =>
  task.owner !== undefined && task.owner !== peer.name && !task.owner_gone;

/** Of peers that race for a task, one wins. That of a peer which has gone can be taken over. */
export function claimTask(mesh: Mesh, peer: Peer, id: number): Task {
  return mesh.change(() => {
    const task = requireTask(mesh, id);
    if (isFinished(task) || isAnothers(task, peer)) refuse(task);
    if (task.owner === peer.name) return task;
    mesh.record(peer.name, task.owner ? 'task.taken_over' : 'task.claimed', id);
    return save(mesh, peer, { ...task, status: 'claimed', owner: peer.name });
  });
}

/** Claims the most pressing task that is pending or, failing that, one whose owner went while working on it. */
export function claimNextTask(mesh: Mesh, peer: Peer): Task {
  return mesh.change(() => {
    const next =
      selectTasks(mesh, "status = 'pending'", [], 1)[0] ??
      selectTasks(mesh, "status IN ('claimed', 'running')").find((task) => task.owner_gone);
    if (!next) throw new Refusal('No task is waiting.');
    return claimTask(mesh, peer, next.id);
  });
}

export interface TaskChange {
  status?: TaskStatus;
  note?: string;
  priority?: number;
  /** Change it although a live peer owns it. */
  force?: boolean;
}

/** `pending` gives a task back, or reopens it. Any peer may finish one that is in review. */
export function updateTask(mesh: Mesh, peer: Peer, id: number, change: TaskChange): Task {
  const { status, force } = change;
  const note =
    change.note === undefined ? undefined : cleanText(mesh.hidden.maskRaw(change.note), 'The note');
  const priority = change.priority === undefined ? undefined : checkPriority(change.priority);
  if ((status ?? note ?? priority) === undefined) throw new UserError('Give a status, a note or a priority.');

  return mesh.change(() => {
    const task = requireTask(mesh, id);
    const isReviewed = task.status === 'review' && status === 'done';
    if (isFinished(task) ? status !== 'pending' : isAnothers(task, peer) && !isReviewed && !force)
      refuse(task);
    const keepsOwner = !status || isAnothers(task, peer) || (task.owner && isFinished({ status }));
    mesh.record(peer.name, status ? `task.${status}` : 'task.updated', id);
    return save(mesh, peer, {
      ...task,
      status: status ?? task.status,
      owner: status === 'pending' ? undefined : keepsOwner ? task.owner : peer.name,
      // "Waiting for the schema" must not outlive the block.
      note: note ?? (status && task.status === 'blocked' ? undefined : task.note),
      priority: priority ?? task.priority,
    });
  });
}
