import type { MemoryRecord } from '@hive-mind/shim-core/internal';
import { useContext } from 'preact/hooks';
import { useAddress } from '../address.js';
import { useRead, write } from '../api.js';
import { count } from '../format.js';
import { FormDialog, Overlay } from '../parts/dialog.js';
import { Icon } from '../parts/icon.js';
import { beatNow } from '../pulse.js';

interface Props {
  frame: MemoryRecord;
}

function Correct({ frame }: Props) {
  async function submit({ text = '' }) {
    const { notice } = await write('correct', { id: frame.id, text });
    return notice ?? 'Corrected. Agents are told this in its place.';
  }
  return (
    <FormDialog title="Correct this memory" action="Save the correction" submit={submit}>
      <blockquote>{frame.summary}</blockquote>
      <label>
        What holds now
        <textarea name="text" rows={4} required />
      </label>
    </FormDialog>
  );
}

function Forget({ frame }: Props) {
  const { params, refine } = useAddress();
  const { others = [] } = useRead('turn', { id: frame.id }).data ?? {};
  async function submit({ turn }: Record<string, string>) {
    const { unscrubbed } = await write('forget', { ids: [frame.id], turns: Boolean(turn) });
    const gone = [frame.id, ...(turn ? others : [])];
    if (gone.includes(params.id ?? params.at ?? ''))
      refine({ id: undefined, at: undefined, from: undefined });
    return unscrubbed.length > 0
      ? `Forgotten, but these files may still hold the text: ${unscrubbed.join(', ')}. Delete a backup; for a store, run \`hive-mind maintenance\`.`
      : 'Forgotten.';
  }
  return (
    <FormDialog title="Forget this memory?" action="Forget for good" isDestructive submit={submit}>
      <blockquote>{frame.summary}</blockquote>
      <p>
        It is erased from every file of ours, and no import brings it back. The host's own history keeps its
        copy.
      </p>
      {others.length > 0 && (
        <label class="choice">
          <input type="checkbox" name="turn" /> Forget the rest of the turn too:{' '}
          {count(others.length, 'other message')}, which may repeat it
        </label>
      )}
    </FormDialog>
  );
}

export function Actions({ frame }: Props) {
  const { open, toast } = useContext(Overlay);
  const togglePin = () =>
    write('pin', { id: frame.id, pinned: !frame.pinned })
      .then(({ pinned }) => toast(pinned ? 'Pinned. It is in every briefing of its project.' : 'Unpinned.'))
      .then(beatNow, (error: Error) => toast(error.message));
  const buttons = [
    ['pin', frame.pinned ? 'Unpin' : 'Pin', togglePin],
    ['correct', 'Correct', () => open(<Correct frame={frame} />)],
    ['forget', 'Forget', () => open(<Forget frame={frame} />)],
  ] as const;
  return (
    <span class="actions">
      {buttons.map(([icon, label, act]) => (
        <button key={icon} type="button" class="quiet" title={label} onClick={act}>
          <Icon name={icon} />
          <span>{label}</span>
        </button>
      ))}
    </span>
  );
}
