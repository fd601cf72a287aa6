import { UserError } from '@hive-mind/core';
import { type Place, type Policy, REASONS } from '@hive-mind/shim-core/internal';

/** Throws unless the policy lets a peer use the mesh there. A peer with no `agent` is a person. */
export function requireAccess(policy: Policy, place: Place, agent?: { host?: string }): void {
  const reason = policy.whyNotJoinMesh(place, agent);
  if (reason) throw new UserError(REASONS[reason]);
}
