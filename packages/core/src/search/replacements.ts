// Finds the later turn that replaces an earlier one. Nothing is stored, so history may arrive, or go, in any order.
import { LIST } from '../store/store.js';
import { lastOf, loadTurns, type Turn } from './indexed-frames.js';
import { isNearDuplicate, profileOf, reversal, withdrawalOf } from './likeness.js';
import { WITHDRAWS } from './markers.js';
import { holders, quoted, type Range } from './postings.js';

const SOUGHT_TERMS = 36;
const HOLDERS_PER_TERM = 8;
const SUSPECTS = 4;
const LATEST_WITHDRAWALS = 12;
const MAX_CHAIN = 5;

/** Turns that take back something that one of `turns` speaks of. A turn names its subject early. */
export function withdrawalsAbout(ranges: Range[], turns: Turn[]): Turn[] {
  const each = Math.ceil(SOUGHT_TERMS / Math.max(2, turns.length));
  const subjects = turns.flatMap((turn) =>
    [...profileOf(turn).terms].filter(([, weight]) => weight === 1).slice(0, each),
  );
  const expressions = [...new Set(subjects.map(([term]) => quoted(WITHDRAWS + term)))];
  return ranges.flatMap((range) => {
    const votes = new Map<number, number>();
    for (const found of holders(range, expressions, HOLDERS_PER_TERM)) {
      for (const no of found) votes.set(no, (votes.get(no) ?? 0) + 1 / found.length);
    }
    for (const { frames } of turns) for (const { no } of frames) votes.delete(no);
    const likeliest = [...votes].sort((a, b) => b[1] - a[1]).slice(0, SUSPECTS);
    return loadTurns(
      range.store,
      likeliest.map(([no]) => no),
    );
  });
}

export function latestWithdrawals(ranges: Range[]): Turn[] {
  return ranges.flatMap((range) =>
    loadTurns(range.store, holders(range, [quoted(WITHDRAWS)], LATEST_WITHDRAWALS).flat()),
  );
}

/** The corrections of `turns`, newest first. */
function correctionsOf(ranges: Range[], turns: Turn[]): Turn[] {
  const ids = JSON.stringify(turns.flatMap(({ frames }) => frames.map(({ id }) => id)));
  const query = `SELECT no FROM frames WHERE parent IN ${LIST} AND kind = 'correction'`;
  return [...new Set(ranges.map(({ store }) => store))]
    .flatMap((store) => {
      const isReadable = (no: number) =>
        ranges.some((r) => r.store === store && no > r.first && no <= r.last);
      return loadTurns(store, store.numbers(query, ids).filter(isReadable));
    })
    .sort((a, b) => lastOf(b).at - lastOf(a).at);
}

function likeliestReversal(earlier: Turn, suspects: Turn[]): Turn | undefined {
  let best: { later?: Turn; likeness: number } = { likeness: 0 };
  for (const later of suspects) {
    const likeness = reversal(later, earlier);
    if (likeness > best.likeness && !isNearDuplicate(later, earlier)) best = { later, likeness };
  }
  return best.later;
}

/** For each of `turns` that has been replaced, the turn that stands now. What the user corrected by hand comes first. */
export function findReplacements(
  ranges: Range[],
  turns: Turn[],
  suspectsOf: (earlier: Turn[]) => Turn[],
): Map<Turn, Turn> {
  const next = new Map<Turn, Turn>();
  const checked = new Set<Turn>();
  let earlier = turns;
  for (let step = 0; step < MAX_CHAIN && earlier.length > 0; step++) {
    const corrections = correctionsOf(ranges, earlier);
    const suspects = suspectsOf(earlier).filter(withdrawalOf);
    const found = earlier.flatMap((turn) => {
      const later =
        corrections.find((note) => turn.frames.some(({ id }) => id === note.frame.parent)) ??
        likeliestReversal(turn, suspects);
      if (later) next.set(turn, later);
      return later ?? [];
    });
    for (const turn of earlier) checked.add(turn);
    earlier = [...new Set(found)].filter((turn) => !checked.has(turn));
  }

  const standing = (turn: Turn, steps: number): Turn => {
    const later = next.get(turn);
    return later && steps > 0 ? standing(later, steps - 1) : turn;
  };
  return new Map(turns.filter((turn) => next.has(turn)).map((turn) => [turn, standing(turn, MAX_CHAIN)]));
}
