import type { Hit } from '@hive-mind/core';
import { DAY_MS, type Importance } from '@hive-mind/shim-core/internal';

export const PROFILES = ['balanced', 'recent', 'important', 'connected'] as const;
export type Profile = (typeof PROFILES)[number];

/** A profile reorders so many of the best matches. It never makes a match. */
export const PROFILE_POOL = 50;
const HALF_LIFE_MS = 14 * DAY_MS;
const LEAST_WEIGHT = 0.25;
const ENOUGH_TIES = 3;
const IMPORTANCE: Record<Importance, number> = { temporary: 0, normal: 0.25, important: 0.6, critical: 1 };

const areTied = (a: Hit, b: Hit) =>
  a !== b &&
  ((a.session_id !== '' && a.session_id === b.session_id) ||
    a.parent === b.id ||
    b.parent === a.id ||
    a.files?.some((file) => b.files?.includes(file)));

/** From 0 to 1. */
const MERITS: Record<Exclude<Profile, 'balanced'>, (hit: Hit, hits: Hit[]) => number> = {
  // Measured from the newest hit, so that it works in a project that has been idle.
  recent: ({ created_at }, hits) => {
    const newest = Math.max(...hits.map((other) => Date.parse(other.created_at)));
    return 0.5 ** ((newest - Date.parse(created_at)) / HALF_LIFE_MS);
  },
  important: ({ importance, pinned }) => (pinned ? 1 : IMPORTANCE[importance]),
  connected: (hit, hits) => Math.min(1, hits.filter((other) => areTied(hit, other)).length / ENOUGH_TIES),
};

export function reorder(hits: Hit[], profile: Profile): Hit[] {
  if (profile === 'balanced') return hits;
  const weighted = (hit: Hit) => hit.score * (LEAST_WEIGHT + (1 - LEAST_WEIGHT) * MERITS[profile](hit, hits));
  return hits
    .map((hit) => {
      // A reversed decision never outranks its reversal.
      const later = hits.find(({ id }) => id === hit.replaced_by) ?? hit;
      return { ...hit, score: Number(Math.min(weighted(hit), weighted(later)).toFixed(4)) };
    })
    .sort((a, b) => b.score - a.score);
}
