import { localDay } from '@hive-mind/shim-core/internal';
import type { Store } from './store.js';

export function noteLoss(store: Store): void {
  store.run("INSERT OR IGNORE INTO meta VALUES ('lost', ?)", new Date().toISOString());
}

/** It is said until the user has run `--repair`. */
export function lossOf(store: Store): string | undefined {
  const at = store.value<string>("SELECT value FROM meta WHERE key = 'lost'");
  return (
    at &&
    `${store.path} was found empty or gone on ${localDay(at)}, so its turns were lost, and a new store was begun with the notes and pins that could be recovered. Run \`maintenance --repair\` to clear this message, and then \`harvest\`.`
  );
}

export const clearLoss = (store: Store): boolean => store.run("DELETE FROM meta WHERE key = 'lost'") > 0;
