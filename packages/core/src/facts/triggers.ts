// A trigger is a frame that names its rule by key, as a verdict does. So it is exported, synced and spared, and the latest holds.
import {
  encodeNote,
  type Labels,
  SAVED_BY_USER,
  shortHash,
  type Trigger,
} from '@hive-mind/shim-core/internal';
import { notesOfKind } from '../context/named-notes.js';
import { save } from '../ingest/save.js';
import type { Memory, View } from '../memory.js';
import { READABLE } from '../store/readable.js';
import { UserError } from '../store/store-error.js';
import type { Saying } from './read.js';

const triggerOf = ({ command, path, block }: Labels = {}): Trigger | undefined =>
  command || path ? { command, path, block: block === 'true' } : undefined;

/** Gives the way to find a rule's trigger. */
export function triggersIn(views: View[]): (rule: Pick<Saying, 'key' | 'record'>) => Trigger | undefined {
  const notes = notesOfKind(views, 'trigger', `${READABLE} AND f.author = 'user'`);
  return ({ key, record }) =>
    triggerOf(
      notes.find(({ labels, project }) => labels?.fact === key && project === record.project)?.labels,
    );
}

/** With no trigger, it removes the one that the rule has. */
export function saveTrigger(
  memory: Memory,
  { key, record }: Pick<Saying, 'key' | 'record'>,
  trigger: Trigger | undefined,
  source: string,
): void {
  const { command, path, block } = trigger ?? {};
  const note = encodeNote({
    kind: 'trigger',
    ...SAVED_BY_USER,
    text: trigger
      ? `The rule ${record.id} stops ${[command, path].filter(Boolean).join(' and ')}.`
      : `The rule ${record.id} stops nothing.`,
    source,
    project: { key: record.project, root: record.project_root },
    importance: 'normal',
    labels: {
      fact: key,
      ...(command && { command }),
      ...(path && { path }),
      ...(block && { block: 'true' }),
    },
  });
  const id = shortHash('trigger', note.content, String(block), note.metadata.timestamp_iso);
  const { saved, reason } = save(memory, { ...note, id, parent: record.id });
  if (!saved) throw new UserError(reason);
}

/** How often each rule has stopped an action on this machine, by its key. */
export function stopCounts(views: View[]): Map<string, number> {
  const query = `SELECT item.value ->> 'rule' AS rule FROM injections i, json_each(i.items) item
    WHERE i.prompt_id IS NULL AND instr(i.items, '"atAction":"stop"')`;
  const counts = new Map<string, number>();
  for (const store of new Set(views.map((view) => view.store)))
    for (const { rule } of store.all<{ rule: string }>(query)) counts.set(rule, (counts.get(rule) ?? 0) + 1);
  return counts;
}
