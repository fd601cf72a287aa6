import type { TriggerPreview } from '@hive-mind/actions';
import type { Rule } from '@hive-mind/core';
import { useContext } from 'preact/hooks';
import { write } from '../api.js';
import { count } from '../format.js';
import { FormDialog, Overlay } from '../parts/dialog.js';

interface Props {
  rule: Rule;
}

type Trigger = Omit<NonNullable<Rule['trigger']>, 'fired'>;

const howOften = (block: boolean) => (block ? 'Every time' : 'Once in a session');

function Confirmation({
  rule: { id, project },
  trigger,
  past,
  hosts,
}: Props & TriggerPreview & { trigger: Trigger }) {
  async function submit() {
    const done = await write('set-trigger', { project, id, ...trigger });
    return ['The trigger is set.', ...done.hosts].join(' ');
  }
  return (
    <FormDialog title="Set this trigger?" action="Set the trigger" submit={submit}>
      <p>In the stored history it would have fired {count(past.actions, 'time')}.</p>
      {past.examples.map((example) => (
        <p key={example}>
          <code>{example}</code>
        </p>
      ))}
      {hosts.map((line) => (
        <p key={line}>{line}</p>
      ))}
    </FormDialog>
  );
}

function TriggerDialog({ rule }: Props) {
  async function submit({ command = '', path = '', block = '' }) {
    const preview = await write('preview-trigger', { project: rule.project, command, path });
    return <Confirmation rule={rule} trigger={{ command, path, block: block === 'true' }} {...preview} />;
  }
  return (
    <FormDialog title="What should this rule stop?" action="Preview" submit={submit}>
      <label>
        A command that begins with
        <input name="command" placeholder="git commit * --no-verify" defaultValue={rule.trigger?.command} />
      </label>
      <label>
        An edit of
        <input name="path" placeholder="src/generated/**" defaultValue={rule.trigger?.path} />
      </label>
      <label>
        How often
        <select name="block">
          {[false, true].map((block) => (
            <option key={block} value={String(block)} selected={block === Boolean(rule.trigger?.block)}>
              {howOften(block)}
            </option>
          ))}
        </select>
      </label>
    </FormDialog>
  );
}

function Removal({ rule: { id, project } }: Props) {
  const submit = () => write('remove-trigger', { project, id }).then(() => 'The rule stops nothing now.');
  return (
    <FormDialog title="Remove this trigger?" action="Remove the trigger" submit={submit}>
      <p>Agents will still be briefed on the rule.</p>
    </FormDialog>
  );
}

export function RuleTrigger({ rule }: Props) {
  const { open } = useContext(Overlay);
  const { trigger } = rule;
  if (!trigger && rule.status !== 'active') return null;
  return (
    <section aria-label="Trigger">
      <h3>Trigger</h3>
      {trigger ? (
        <p>
          {howOften(trigger.block)}, it stops{' '}
          <code>{[trigger.command, trigger.path].filter(Boolean).join(' and ')}</code>. It has fired{' '}
          {count(trigger.fired, 'time')}.
        </p>
      ) : (
        <p class="muted">With a trigger, it stops an agent that is about to break it.</p>
      )}
      <div class="verdicts">
        <button type="button" onClick={() => open(<TriggerDialog rule={rule} />)}>
          {trigger ? 'Change the trigger' : 'Add a trigger'}
        </button>
        {trigger && (
          <button type="button" onClick={() => open(<Removal rule={rule} />)}>
            Remove
          </button>
        )}
      </div>
    </section>
  );
}
