import type { Task, TaskStatus } from '@hive-mind/mesh';
import { Badge, Time } from '../parts/labels.js';
import { PeerName } from './peers.js';

const COLUMNS: [title: string, ...statuses: TaskStatus[]][] = [
  ['Pending', 'pending'],
  ['In hand', 'claimed', 'running', 'blocked'],
  ['In review', 'review'],
  ['Finished', 'done', 'abandoned'],
];
const SAID_BY_THE_COLUMN: TaskStatus[] = ['pending', 'review', 'done'];

function TaskCard({ id, title, details, note, status, priority, owner, owner_gone, updated_at }: Task) {
  return (
    <li class={`card task ${status}`}>
      <p>
        <span class="muted">#{id}</span> {title}
      </p>
      {(note ?? details) && <p class="minor prose">{note ?? details}</p>}
      <span class="meta">
        {owner && <PeerName name={owner} />}
        {!SAID_BY_THE_COLUMN.includes(status) && (
          <Badge tone={status === 'blocked' ? 'bad' : 'plain'}>{status}</Badge>
        )}
        {owner_gone && <Badge tone="bad">owner gone</Badge>}
        {status === 'pending' && priority > 0 && <Badge tone="accent">priority {priority}</Badge>}
        <Time at={updated_at} />
      </span>
    </li>
  );
}

export const Board = ({ tasks }: { tasks: Task[] }) => (
  <div class="board">
    {COLUMNS.map(([title, ...statuses]) => {
      const own = tasks.filter(({ status }) => statuses.includes(status));
      return (
        <section key={title} aria-label={title}>
          <h3>
            {title} <span class="muted">{own.length}</span>
          </h3>
          <ul>
            {own.map((task) => (
              <TaskCard key={task.id} {...task} />
            ))}
          </ul>
        </section>
      );
    })}
  </div>
);
