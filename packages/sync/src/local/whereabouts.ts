import { FROM_FRAMES, type Store } from '@hive-mind/core';

/** Where a frame was made, which decides whether it may leave. */
export interface Whereabouts {
  key: string;
  root: string | null;
  cwd: string;
  /** Where its conversation began. A note stands alone, whatever session it is filed in. */
  beganIn: string;
}

export const WHEREABOUTS = 'p.key, p.root, f.cwd, iif(f.turn IS NULL, f.cwd, s.cwd) AS beganIn';
export const BY_WHEREABOUTS = 'GROUP BY p.no, f.cwd, beganIn';

export function countByWhereabouts(store: Store): (Whereabouts & { frames: number })[] {
  return store.all(`SELECT ${WHEREABOUTS}, count(*) AS frames ${FROM_FRAMES} ${BY_WHEREABOUTS}`);
}
