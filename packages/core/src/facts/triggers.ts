// A trigger is a frame that names its rule by key, as a verdict does. So it is exported, synced and spared, and the latest holds.
import {
  encodeNote,
  type Labels,
  PERSONAL,
  SAVED_BY_USER,
  shortHash,
  type Trigger,
} from '@hive-mind/shim-core/internal';
import { notesOfKind } from '../context/named-notes.js';
import { save } from '../ingest/save.js';
import type { Memory, View } from '../memory.js';
import { READABLE } from '../store/readable.js';
import { UserError } from '../store/store-error.js';
import { removeMany } from '../upkeep/remove.js';
import type { Fact, Saying } from './read.js';

const triggerOf = ({ command, path, block }: Labels = {}): Trigger | undefined =>
  command || path ? { command, path, block: block === 'true' } : undefined;

type Rule = Pick<Saying, 'key' | 'record'>;

const triggerNotes = (views: View[]) => notesOfKind(views, 'trigger', `${READABLE} AND f.author = 'user'`);

/** Gives the way to find a rule's trigger. Where a personal rule has the same words, the two are listed as one. */
export function triggersIn(views: View[]): (rule: Rule) => Trigger | undefined {
  const notes = triggerNotes(views);
  return ({ key, record }) => {
    const latestOf = (owner: string) =>
      notes.find(({ labels, project }) => labels?.fact === key && project === owner);
    const owners = [record.project, ...notes.map(({ project }) => project)];
    return owners.map((owner) => triggerOf(latestOf(owner)?.labels)).find(Boolean);
  };
}

/** Words in a conversation may seem to replace a rule, but only a command or the console ends its trigger. */
export const mayStop = ({ status, standIn }: Fact): boolean =>
  status === 'active' || (status === 'replaced' && standIn?.record.turn !== undefined && !standIn.edited);

/** With no trigger, it removes the one that the rule has. */
export function saveTrigger(
  memory: Memory,
  { key, record }: Rule,
  trigger: Trigger | undefined,
  source: string,
): void {
  const project = { key: record.project, root: record.project_root };
  const earlier = triggerNotes(memory.viewsOf(project, { personal: project.key === PERSONAL })).filter(
    ({ labels }) => labels?.fact === key,
  );
  const { command, path, block } = trigger ?? {};
  const note = encodeNote({
    kind: 'trigger',
    ...SAVED_BY_USER,
    text: `The rule ${record.id} stops ${[command, path].filter(Boolean).join(' and ') || 'nothing'}.`,
    source,
    project,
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
  // Or one of them would hold again when this is forgotten.
  for (const old of earlier)
    if (old.id !== id) removeMany(memory, memory.require(old.id).store, [old.id], 'cleared');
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
