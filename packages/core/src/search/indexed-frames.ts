import type { Author, Kind } from '@hive-mind/shim-core/internal';
import type { LearnedType } from '../facts/learned.js';
import { RECALLABLE } from '../store/readable.js';
import { LIST, type Store } from '../store/store.js';

/** A frame as ranking sees it: its terms, and not its text. */
export interface IndexedFrame {
  no: number;
  id: string;
  parent: string | null;
  kind: Kind;
  author: Author;
  /** Its own id, if it stands alone. */
  turn: string;
  at: number;
  session: number;
  scripted: number;
  /** The weightiest fact that it states. */
  fact: 'rule' | 'note' | 'decision' | null;
  learned: LearnedType | null;
  files: string[] | null;
  /** With a space at each end. */
  terms: string;
  /** The frames around it in its session, nearest first. */
  before: number[];
  after: number[];
  /** The frames of its turn. */
  members: number[];
}

/** The frames that share a turn id, with the reply last, or a frame that stands alone. */
export interface Turn {
  store: Store;
  frames: IndexedFrame[];
  /** The one of them that it was found by. */
  frame: IndexedFrame;
}

/** It bounds a hook's work, however many frames a shim puts in one turn. */
const MAX_TURN_FRAMES = 12;

const around = (side: '<' | '>', order: string) => `json((SELECT json_group_array(no) FROM (
  SELECT n.no FROM frames n WHERE f.turn IS NOT NULL AND n.session = f.session AND n.kind NOT IN ('failure', 'commit', 'title', 'fact')
  AND (n.created_at, n.no) ${side} (f.created_at, f.no)
  ORDER BY n.created_at ${order}, n.no ${order} LIMIT CAST(?1 AS INTEGER))))`;

const LOAD = `SELECT json_group_array(json_object(
    'no', f.no, 'id', f.id, 'parent', f.parent, 'kind', f.kind, 'author', f.author, 'turn', coalesce(f.turn, f.id),
    'at', f.created_at, 'session', f.session, 'scripted', f.scripted,
    'fact', (SELECT max(kind) FROM facts WHERE frame = f.no AND kind IN ('rule', 'note', 'decision')), 'learned', iif(f.kind = 'fact', f.labels ->> 'learned', NULL), 'files', json(f.files), 'terms', ' ' || t.c0 || ' ',
    'before', ${around('<', 'DESC')}, 'after', ${around('>', 'ASC')},
    'members', json((SELECT json_group_array(no) FROM (SELECT m.no FROM frames m
      WHERE (m.id = f.turn OR (m.turn = f.turn AND m.turn <> m.id)) AND +m.session = f.session
        AND m.kind NOT IN ('failure', 'commit', 'title', 'summary') LIMIT ${MAX_TURN_FRAMES})))))
  FROM frames f JOIN frame_terms_content t ON t.id = f.no WHERE f.no IN ${LIST} AND ${RECALLABLE}`;

const inTurnOrder = (a: IndexedFrame, b: IndexedFrame) =>
  Number(a.kind === 'reply') - Number(b.kind === 'reply') || a.at - b.at || a.no - b.no;

/** Some frames of one store, with the rest of their turns and the neighbour on each side. */
export class LoadedFrames {
  private readonly frames = new Map<number | undefined, IndexedFrame>();
  readonly wanted: IndexedFrame[];

  /** `reach` is how many frames on each side are listed for those that are wanted. */
  constructor(
    readonly store: Store,
    numbers: number[],
    reach = 0,
  ) {
    this.wanted = this.load(numbers, reach);
    const near = this.wanted.flatMap(({ before, after, members }) => [
      ...before.slice(0, 1),
      ...after.slice(0, 1),
      ...members,
    ]);
    this.load(near, 0);
  }

  get(no: number | undefined): IndexedFrame | undefined {
    return this.frames.get(no);
  }

  turnOf(frame: IndexedFrame): IndexedFrame[] {
    const others = frame.members.flatMap((no) => (no !== frame.no && this.frames.get(no)) || []);
    return [frame, ...others].sort(inTurnOrder);
  }

  private load(numbers: number[], reach: number): IndexedFrame[] {
    const missing = numbers.filter((no) => !this.frames.has(no));
    if (missing.length === 0) return [];
    const frames: IndexedFrame[] = JSON.parse(this.store.value(LOAD, reach, JSON.stringify(missing)) ?? '[]');
    for (const frame of frames) this.frames.set(frame.no, frame);
    return frames;
  }
}

export const lastOf = ({ frames }: Turn): IndexedFrame => frames[frames.length - 1] as IndexedFrame;

export const isSameTurn = (a: Turn, b: Turn): boolean => a.frame.turn === b.frame.turn;
