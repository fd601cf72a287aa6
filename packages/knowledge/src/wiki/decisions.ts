// A project's rules and decisions, each with what it replaced. The reversals are those that recall sees.

import {
  findReplacements,
  LIST,
  lastOf,
  loadTurns,
  rangesOf,
  recordsNumbered,
  type Turn,
  type View,
} from '@hive-mind/core';
import type { MemoryRecord, Role } from '@hive-mind/shim-core/internal';

/** Every two of these are compared. */
const LATEST_STATED = 500;
const LATEST_REPLIES = 1500;

export interface Decision {
  kind: 'rule' | 'decision';
  /** The frame that states it. */
  record: MemoryRecord;
  /** The other half of its turn. */
  prompt?: MemoryRecord;
  reply?: MemoryRecord;
  /** What stood before it, newest first. */
  history: MemoryRecord[];
}

export interface Decisions {
  /** Newest first. */
  inForce: Decision[];
  /** For each frame of a turn that gave way, what stands now. */
  replacedBy: Map<string, Decision>;
}

const idOf = ({ frame }: Turn) => frame.turn;
const statedIn = (turn: Turn) => turn.frames.find(({ standing }) => standing) ?? lastOf(turn);

export function latestReplies({ store, projects }: View, limit: number): number[] {
  return store.numbers(
    `SELECT no FROM frames WHERE kind = 'reply' AND session IN (
       SELECT no FROM sessions WHERE project IN ${LIST} ORDER BY last_at DESC LIMIT ?2)
     ORDER BY created_at DESC LIMIT ?2`,
    JSON.stringify(projects),
    limit,
  );
}

function candidateTurns(view: View): Turn[] {
  const { store, projects } = view;
  const numbers = projects.flatMap((project) => [
    ...store.numbers(
      `SELECT no FROM frames WHERE no >> 32 = ? AND standing IS NOT NULL ORDER BY created_at DESC LIMIT ${LATEST_STATED}`,
      project,
    ),
    // What was corrected by hand, however old.
    ...store.numbers(
      `SELECT old.no FROM frames note JOIN frames old ON old.id = note.parent
       WHERE note.no >> 32 = ?1 AND note.standing IS NOT NULL AND note.kind = 'correction' AND old.no >> 32 = ?1`,
      project,
    ),
  ]);
  const wanted = new Set([...numbers, ...latestReplies(view, LATEST_REPLIES)]);
  return [...new Map(loadTurns(store, [...wanted]).map((turn) => [idOf(turn), turn])).values()];
}

export function findDecisions(views: View[]): Decisions {
  const turns = views.flatMap(candidateTurns).sort((a, b) => lastOf(b).at - lastOf(a).at);
  const replacements = findReplacements(rangesOf(views), turns, () => turns);
  const earlierOf = new Map<string, Turn[]>();
  for (const [earlier, later] of replacements)
    earlierOf.set(idOf(later), [...(earlierOf.get(idOf(later)) ?? []), earlier]);

  const found: Decisions = { inForce: [], replacedBy: new Map() };
  for (const turn of turns) {
    const earlier = earlierOf.get(idOf(turn)) ?? [];
    const stated = statedIn(turn);
    if (replacements.has(turn) || !(stated.standing || earlier.length > 0)) continue;
    const records = recordsNumbered(
      turn.store,
      turn.frames.map(({ no }) => no),
    );
    const record = records.find(({ id }) => id === stated.id);
    if (!record) continue;
    const other = (role: Role) => records.find((each) => each !== record && each.role === role);
    const [prompt, reply] = record.role === 'note' ? [] : [other('user'), other('assistant')];
    const history = earlier.flatMap((old) => recordsNumbered(old.store, [statedIn(old).no]));
    const decision = { kind: stated.standing ?? 'decision', record, prompt, reply, history };
    found.inForce.push(decision);
    for (const { id } of earlier.flatMap(({ frames }) => frames)) found.replacedBy.set(id, decision);
  }
  return found;
}
