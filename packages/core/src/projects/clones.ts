import { keysOf, type Project } from '@hive-mind/shim-core/internal';
import type { Memory } from '../memory.js';
import { projectRows, projectRowsNumbered } from '../store/projects.js';
import type { Store } from '../store/store.js';

/** A project's rows in any store, under every key that it has had. */
export function rowsOf({ settings }: Memory, store: Store, project: Project): number[] {
  return projectRows(store, project, keysOf(settings, project.key));
}

/** The project as given, and at each folder where it has memory. A limit or an exclusion may name any of them. */
export function clonesOf(memory: Memory, project: Project): Project[] {
  return [
    project,
    ...memory.existing().flatMap((store) => projectRowsNumbered(store, rowsOf(memory, store, project))),
  ];
}
