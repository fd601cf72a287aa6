import type { Lock } from '@hive-mind/mesh';
import { write } from '../api.js';
import { FormDialog } from '../parts/dialog.js';

export function NewTask({ project }: { project: string }) {
  async function submit({ title = '', details = '', priority = '0' }) {
    const { id } = await write('create-task', { project, title, details, priority: Number(priority) });
    return `Created task ${id}. Peers hear of it with their next prompt.`;
  }
  return (
    <FormDialog title="New task" action="Create the task" submit={submit}>
      <label>
        Title
        <input name="title" required autocomplete="off" />
      </label>
      <label>
        Details
        <textarea name="details" rows={3} />
      </label>
      <label>
        Priority, from 0 to 10
        <input name="priority" type="number" min={0} max={10} placeholder="0" />
      </label>
    </FormDialog>
  );
}

export function NewMessage({ project, addresses }: { project: string; addresses: string[] }) {
  async function submit({ to = '', text = '' }) {
    const { recipients, warning, notice, outcomes } = await write('send-message', { project, to, text });
    return [warning ?? `Sent to ${recipients.join(', ')}.`, ...outcomes, notice].filter(Boolean).join(' ');
  }
  return (
    <FormDialog title="New message" action="Send" submit={submit}>
      <label>
        Message
        <textarea name="text" rows={4} required />
      </label>
      <label>
        To
        <select name="to">
          {addresses.map((address) => (
            <option key={address}>{address}</option>
          ))}
        </select>
      </label>
    </FormDialog>
  );
}

export function Release({
  project,
  lock: { id, resource, holder, holder_gone },
}: {
  project: string;
  lock: Lock;
}) {
  const submit = () => write('release-lock', { project, id }).then(() => `Released ${resource}.`);
  return (
    <FormDialog title="Release this lock?" action="Release the lock" isDestructive submit={submit}>
      <p>
        {holder} holds <code>{resource}</code>,{' '}
        {holder_gone ? 'and has gone.' : 'and may still be working on it.'}
      </p>
    </FormDialog>
  );
}
