import {
  beginningOf,
  type EventContext,
  earlierProject,
  folderMadeAt,
  normalizeRemote,
  type Place,
  type Policy,
  type Project,
  partAt,
  resolveProject,
} from '@hive-mind/shim-core/internal';
import { withMainCheckout } from './gone-worktrees.js';

type Said = Pick<EventContext, 'cwd' | 'source' | 'remote' | 'timestamp'>;

/** Before this time, something else may have been at a checkout's path. A folder can be older than its first commit. */
function checkoutSince(root = ''): number {
  const { at = 0, isClone = true } = (root && beginningOf(root)) || {};
  return isClone ? at : Math.min(at, Math.floor(folderMadeAt(root)) || at);
}

/**
 * The project that something was said in, which is not always the one at that folder today. Resolving reads `.git`, and a
 * history names the same few folders thousands of times, so the answers are kept.
 */
export function projectResolver(): (said: Said) => Project {
  const checkouts = new Map<string, { today: Project; part?: Project; since: number }>();
  return ({ cwd, source, remote, timestamp = '' }) => {
    let checkout = checkouts.get(cwd || source);
    if (!checkout) {
      // The branch checked out today says nothing about an old turn.
      const today = { ...resolveProject(cwd, source), branch: undefined };
      checkout = { today, part: partAt(cwd), since: checkoutSince(today.root) };
      checkouts.set(cwd || source, checkout);
    }
    const { today, part, since } = checkout;
    if (!today.root) return today;
    if (remote) {
      const key = normalizeRemote(remote, today.root);
      // In a submodule, a host names the submodule's remote.
      return key === part?.key ? today : { ...today, key };
    }
    return Date.parse(timestamp) < since ? { ...today, ...earlierProject(today.root, since) } : today;
  };
}

/**
 * Sends what was said somewhere to the project that the user chose, if they chose one. The importer checks where a
 * frame goes, so one that is moved is checked here for where it came from.
 */
export function destinationOf(policy: Policy, said: Place, into?: Project): Place | undefined {
  const place = withMainCheckout(policy, said);
  if (!into) return place;
  if (place.folder && policy.whyNotStore(place)) return undefined;
  // It keeps its folder, which may be excluded later.
  return { project: { key: into.key, root: into.root }, folder: into.root ? place.folder || into.root : '' };
}
