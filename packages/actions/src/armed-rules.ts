import { rmSync } from 'node:fs';
import {
  type Fact,
  Facts,
  LIST,
  MAX_RULES,
  type Memory,
  RARE_KIND,
  storedRecords,
  triggersIn,
  type View,
} from '@hive-mind/core';
import {
  dataPath,
  type ListedTrigger,
  readIfExists,
  type Trigger,
  USER,
  writePrivateFile,
} from '@hive-mind/shim-core/internal';
import { needlesOf } from './matching.js';

export interface ArmedRule extends Fact {
  trigger: Trigger;
}

/** The active rules that have a trigger. */
export function armedRules(views: View[]): ArmedRule[] {
  const triggerOf = triggersIn(views);
  // One project at a time, since a personal rule with the same words may have another trigger.
  return views
    .flatMap(({ store, projects }) =>
      projects.map((no) => store.value<string>('SELECT key FROM projects WHERE no = ?', no)),
    )
    .filter((key, at, all) => all.indexOf(key) === at)
    .flatMap((key) => new Facts(views.map((view) => rowsUnder(view, key))).rules(MAX_RULES))
    .flatMap((rule) => {
      const trigger = rule.status === 'active' && triggerOf(rule);
      return trigger ? { ...rule, trigger } : [];
    });
}

const rowsUnder = ({ store, projects }: View, key = ''): View => ({
  store,
  projects: store.numbers(
    `SELECT no FROM projects WHERE no IN ${LIST} AND key = ?`,
    JSON.stringify(projects),
    key,
  ),
});

/** Brings the hooks' copy of the triggers up to date. What a hook itself takes out of force stays listed, and is found out in the store. */
export function listTriggers(memory: Memory): void {
  const notes = memory.existing().flatMap((store) => storedRecords(store, `WHERE ${RARE_KIND} = 'trigger'`));
  const listed = [...new Set(notes.map(({ project }) => project))]
    .sort()
    .flatMap((project) =>
      memory
        .as(USER, () => armedRules(memory.allViews(project)))
        .map(({ trigger }): ListedTrigger => ({ ...trigger, project, needles: needlesOf(trigger) })),
    );
  const path = dataPath(memory.dataDir, 'triggers');
  if (listed.length === 0) rmSync(path, { force: true });
  else if (readIfExists(path) !== JSON.stringify(listed)) writePrivateFile(path, JSON.stringify(listed));
}
