import { projectRowsNumbered, type View } from '@hive-mind/core';

/** A view with all of one project's rows in a store. */
export type ProjectView = View & { key: string };

export function byProject({ store, projects }: View): ProjectView[] {
  const rows = projectRowsNumbered(store, projects);
  return [...new Set(rows.map(({ key }) => key))].map((key) => ({
    store,
    key,
    projects: rows.filter((row) => row.key === key).map(({ no }) => no),
  }));
}
