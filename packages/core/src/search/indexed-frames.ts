import type { Role } from '@hive-mind/shim-core/internal';
import { LIST, type Store } from '../store/store.js';

/** A frame as ranking sees it: its terms, and not its text. */
export interface IndexedFrame {
  no: number;
  id: string;
  parent: string | null;
  role: Role;
  at: number;
  standing: 'rule' | 'decision' | null;
  files: string[] | null;
  /** With a space at each end. */
  terms: string;
  /** The frames around it in its session, nearest first. */
  before: number[];
  after: number[];
}

/** A prompt and its reply, or a frame that stands alone. */
export interface Turn {
  store: Store;
  frames: IndexedFrame[];
  /** The one of them that it was found by. */
  frame: IndexedFrame;
}

const around = (side: '<' | '>', order: string) =>
  `json((SELECT json_group_array(no) FROM (
     SELECT n.no FROM frames n WHERE n.session = f.session AND (n.created_at, n.no) ${side} (f.created_at, f.no)
     ORDER BY n.created_at ${order}, n.no ${order} LIMIT CAST(?1 AS INTEGER))))`;

const LOAD = `SELECT json_group_array(json_object(
    'no', f.no, 'id', f.id, 'parent', f.parent, 'role', f.role, 'at', f.created_at, 'standing', f.standing,
    'files', json(f.files), 'terms', ' ' || t.c0 || ' ',
    'before', iif(f.role = 'note', json_array(), ${around('<', 'DESC')}),
    'after', iif(f.role = 'note', json_array(), ${around('>', 'ASC')})))
  FROM frames f JOIN frame_terms_content t ON t.id = f.no WHERE f.no IN ${LIST}`;

function loadFrames(store: Store, numbers: number[], reach: number): IndexedFrame[] {
  return JSON.parse(store.value(LOAD, reach, JSON.stringify(numbers)) ?? '[]');
}

/** Some frames of one store, with the neighbour on each side of them. */
export class LoadedFrames {
  private readonly frames = new Map<number | undefined, IndexedFrame>();
  readonly wanted: IndexedFrame[];

  /** `reach` is how many frames on each side are listed for those that are wanted. */
  constructor(
    readonly store: Store,
    numbers: number[],
    reach = 1,
  ) {
    this.wanted = this.load(numbers, reach);
    this.load(
      this.wanted.flatMap(({ before, after }) => [...before.slice(0, 1), ...after.slice(0, 1)]),
      0,
    );
  }

  get(no: number | undefined): IndexedFrame | undefined {
    return this.frames.get(no);
  }

  private load(numbers: number[], reach: number): IndexedFrame[] {
    const missing = numbers.filter((no) => !this.frames.has(no));
    if (missing.length === 0) return [];
    const frames = loadFrames(this.store, missing, reach);
    for (const frame of frames) this.frames.set(frame.no, frame);
    return frames;
  }
}

export function turnAround(
  frame: IndexedFrame,
  previous?: IndexedFrame,
  next?: IndexedFrame,
): IndexedFrame[] {
  if (previous && previous.id === frame.parent) return [previous, frame];
  return next?.parent === frame.id ? [frame, next] : [frame];
}

export function loadTurns(store: Store, numbers: number[]): Turn[] {
  const loaded = new LoadedFrames(store, numbers);
  return loaded.wanted.map((frame) => ({
    store,
    frame,
    frames: turnAround(frame, loaded.get(frame.before[0]), loaded.get(frame.after[0])),
  }));
}

export const lastOf = ({ frames }: Turn): IndexedFrame => frames[frames.length - 1] as IndexedFrame;
export const isSameTurn = (a: Turn, b: Turn): boolean =>
  a.frames.some(({ id }) => b.frames.some((frame) => frame.id === id));
