import { report, table, UsageError, wholeNumber } from '@hive-mind/kit';
import { clip, oneLine } from '@hive-mind/shim-core/internal';
import { type Command, Option } from 'commander';
import type { Mesh } from '../mesh.js';
import type { Peer } from '../peers.js';
import {
  claimNextTask,
  claimTask,
  createTask,
  listTasks,
  MAX_PRIORITY,
  TASK_STATUSES,
  type Task,
  type TaskChange,
  updateTask,
} from '../tasks.js';
import {
  acting,
  anId,
  asPeer,
  indented,
  listing,
  meshAction,
  meshCommand,
  type PeerOptions,
} from './context.js';

const PRIORITY = [
  '--priority <n>',
  `from 0, the default, to ${MAX_PRIORITY}, which is the most pressing`,
  (value: string) => (value === '0' ? 0 : wholeNumber(MAX_PRIORITY)(value)),
] as const;
const NOTE = ['--note <text>', 'a word for the others, such as what it waits for'] as const;
const FORCE = ['--force', 'although a live peer owns it'] as const;

export const taskTable = (tasks: Task[]): string[] =>
  table(
    tasks.map(({ id, status, owner = '-', owner_gone, title, note }) => [
      id,
      status,
      owner_gone ? `${owner} (gone)` : owner,
      note ? `${title} (${clip(oneLine(note), 100)})` : title,
    ]),
  );

const taskLines = ({ id, title, status, owner, details, note }: Task) => [
  `Task ${id} is ${status}${owner ? `, with ${owner}` : ''}: ${title}`,
  ...[details, note && `Note: ${note}`].flatMap((text) => (text ? indented(text) : [])),
];

const create = (mesh: Mesh, peer: Peer, title: string[], options: Pick<Task, 'details' | 'priority'>) =>
  createTask(mesh, peer, { ...options, title: title.join(' ') });

const finish: typeof updateTask = (mesh, peer, id, options) =>
  updateTask(mesh, peer, id, { ...options, status: 'done' });

const update = meshAction((id: number, options: PeerOptions & TaskChange) => {
  if ((options.status ?? options.note ?? options.priority) === undefined)
    throw new UsageError('Give --status, --note or --priority.');
  const task = acting(options, (mesh, peer) => updateTask(mesh, peer, id, options));
  report(options, task, taskLines);
});

export function addTaskCommands(parent: Command): void {
  const task = parent.command('task').description('share out work, so that no two peers do the same');
  meshCommand(task, 'create <title...>', 'add a task that any peer can claim')
    .option('--details <text>', 'what its taker needs to know')
    .option(...PRIORITY)
    .action(asPeer(create, taskLines));

  meshCommand(task, 'list', 'list the unfinished tasks, the most pressing first')
    .option('--all', 'the finished ones too')
    .action(listing('tasks', listTasks, taskTable, 'No task is open.'));

  meshCommand(task, 'claim', 'take a task; exits 1 if a live peer has it')
    .argument('<id>', "the task's number", anId)
    .action(asPeer(claimTask, taskLines));

  meshCommand(task, 'next', 'claim the most pressing task that is free; exits 1 if none is').action(
    asPeer(claimNextTask, taskLines),
  );

  meshCommand(task, 'update', 'say how a task stands')
    .argument('<id>', "the task's number", anId)
    .addOption(new Option('--status <status>', '`pending` gives it back').choices(TASK_STATUSES))
    .option(...NOTE)
    .option(...PRIORITY)
    .option(...FORCE)
    .action(update);

  meshCommand(task, 'done', 'finish a task')
    .argument('<id>', "the task's number", anId)
    .option(...NOTE)
    .option(...FORCE)
    .action(asPeer(finish, taskLines));
}
