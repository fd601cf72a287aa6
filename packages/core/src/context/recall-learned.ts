// A turn that a model has learned from is recalled by those facts, where they say what was asked.
import { Facts } from '../facts/read.js';
import type { View } from '../memory.js';
import type { IndexedFrame } from '../search/indexed-frames.js';
import { weightOf } from '../search/query.js';
import type { Match } from '../search/ranking.js';
import { recordsNumbered } from '../store/frames.js';
import type { Quote } from './compose.js';

const MAX_FACTS = 2;
/** A fact stands in for its turn if it holds this much of what the turn matched. */
const SHARE_OF_TURN = 0.5;
const SHARE_OF_BEST = 0.75;

/** Gives nothing if the turn itself should be quoted, and an empty list if its facts have been told. */
export function quoteLearned(
  views: View[],
  { store, frames, frame, matched }: Match,
  seen: string[],
): Quote[] | undefined {
  const heldBy = ({ terms }: IndexedFrame) =>
    weightOf(matched.filter(({ text }) => terms.includes(` ${text} `)));
  const all = frames.filter(({ kind }) => kind === 'fact').sort((a, b) => heldBy(b) - heldBy(a));
  if (!all[0]) return undefined;
  const least = Math.max(
    frame.kind === 'fact' ? 0 : SHARE_OF_TURN * weightOf(matched),
    SHARE_OF_BEST * heldBy(all[0]),
  );
  const fitting = all.filter((each) => heldBy(each) > 0 && heldBy(each) >= least).slice(0, MAX_FACTS);
  if (fitting.length === 0) return undefined;

  const facts = new Facts(views);
  const learned = recordsNumbered(
    store,
    fitting.map(({ no }) => no),
  )
    .flatMap((record) => facts.learnedIn(record) ?? [])
    .filter(({ status, standIn }) => status !== 'dismissed' && (status !== 'replaced' || standIn));
  if (learned.length === 0 && frame.kind !== 'fact') return undefined;
  return learned
    .filter(({ sayings }) => !sayings.some(({ record }) => seen.includes(record.id)))
    .map(({ record, isAccepted }) => ({ record, locate: () => 0, isAccepted: isAccepted || undefined }));
}
