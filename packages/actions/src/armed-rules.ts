import { rmSync } from 'node:fs';
import {
  type Fact,
  Facts,
  LIST,
  MAX_RULES,
  type Memory,
  mayStop,
  RARE_KIND,
  storedRecords,
  triggersIn,
  type View,
} from '@hive-mind/core';
import {
  dataPath,
  type ListedTrigger,
  readIfExists,
  SettingsError,
  type Trigger,
  USER,
  writePrivateFile,
} from '@hive-mind/shim-core/internal';
import { needlesOf } from './matching.js';

export interface ArmedRule extends Fact {
  trigger: Trigger;
}

/** Whatever their status. */
export function rulesWithTriggers(views: View[]): ArmedRule[] {
  // One project at a time, since a personal rule with the same words may have another trigger.
  return views
    .flatMap(({ store, projects }) =>
      projects.map((no) => store.value<string>('SELECT key FROM projects WHERE no = ?', no)),
    )
    .filter((key, at, all) => all.indexOf(key) === at)
    .map((key) => views.map((view) => rowsUnder(view, key)))
    .flatMap((own) => {
      const triggerOf = triggersIn(own);
      return new Facts(own).rules(MAX_RULES).flatMap((rule) => {
        const trigger = triggerOf(rule);
        return trigger ? { ...rule, trigger } : [];
      });
    });
}

export const armedRules = (views: View[]): ArmedRule[] => rulesWithTriggers(views).filter(mayStop);

const rowsUnder = ({ store, projects }: View, key = ''): View => ({
  store,
  projects: store.numbers(
    `SELECT no FROM projects WHERE no IN ${LIST} AND key = ?`,
    JSON.stringify(projects),
    key,
  ),
});

/** Brings the hooks' copy of the triggers up to date. */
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

export function whyTriggersIdle(memory: Memory): string | undefined {
  try {
    const { paused, inject } = memory.settings;
    if (paused || !inject)
      return `Your rules' triggers stop nothing while ${paused ? 'hive-mind is paused' : '"inject" is false'}.`;
  } catch (error) {
    if (!(error instanceof SettingsError)) throw error;
  }
  return undefined;
}
