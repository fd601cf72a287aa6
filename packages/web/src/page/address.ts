// All that a view shows follows from its address, so any of it can be bookmarked.
import { useLocation, useSearchParams } from 'wouter-preact';
import { withQuery } from './api.js';

export type Params = Record<string, string | undefined>;

export function useAddress() {
  const [path, navigate] = useLocation();
  const params: Params = Object.fromEntries(useSearchParams()[0]);
  const changed = (changes: Params) => withQuery(path, { ...params, ...changes });
  return {
    params,
    /** This view's address, with some parameters changed. */
    changed,
    /** Another view's address, in the same project. */
    elsewhere: (other: string, given?: Params) => withQuery(other, { project: params.project, ...given }),
    /** Goes to `changed(changes)`, and adds nothing to the history. */
    refine: (changes: Params) => navigate(changed(changes), { replace: true }),
  };
}
