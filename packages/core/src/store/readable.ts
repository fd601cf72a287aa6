// SQLite asks the policy about each frame as it reads it, so a limit on a query counts only what its reader may have.

import type { Kind, Policy, Reader } from '@hive-mind/shim-core/internal';
import type { Store } from './store.js';

const asking = (question: string) => `EXISTS (SELECT 1 FROM projects own WHERE own.no = f.no >> 32
  AND ${question}(own.key, own.root, f.cwd, f.kind, iif(f.kind = 'awareness', f.labels ->> 'expires_at', NULL),
    f.labels ->> 'undone'))`;

/** Conditions on the frame `f`. They fail on a store that was not opened for a reader. */
export const READABLE = asking('may_read');
export const RECALLABLE = asking('may_recall');

export function judgeFramesOf({ db }: Store, memory: { policy: Policy; reader: Reader }): void {
  for (const [name, question] of [
    ['may_read', 'whyNotRead'],
    ['may_recall', 'whyNotRecall'],
  ] as const) {
    db.function(
      name,
      (
        key: string,
        root: string | null,
        folder: string,
        kind: Kind,
        expiresAt: string | null,
        undone: string | null,
      ) =>
        Number(
          !memory.policy[question](memory.reader, {
            project: { key, root: root ?? undefined },
            folder,
            kind,
            expiresAt,
            isUndone: undone !== null,
          }),
        ),
    );
  }
}
