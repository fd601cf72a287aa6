// A handoff's words live only in its memory frame, so whatever forgets the frame has forgotten the handoff.
import { type Memory, saveNote, UserError } from '@hive-mind/core';
import { SAVED_BY_AGENT, SAVED_BY_USER } from '@hive-mind/shim-core/internal';
import { cleanPath, cleanText } from './input.js';
import type { Mesh } from './mesh.js';
import type { Peer } from './peers.js';
import { Refusal } from './refusal.js';
import { placeOf } from './resources.js';

export interface HandoffRecord {
  id: number;
  frame_id: string;
  from: string;
  created_at: string;
  taken_by?: string;
  taken_at?: string;
}

export interface HandoffNotes {
  done?: string;
  left?: string;
  files: string[];
}

export type Handoff = HandoffRecord & HandoffNotes;

const MAX_FILES = 50;

/** A part's later lines are indented, so none of them can pass for a heading. */
function write(from: string, { done, left, files }: HandoffNotes): string {
  const parts = Object.entries({ Done: done, Left: left, Files: files.join('\n') })
    .filter(([, text]) => text)
    .map(([heading, text]) => `${heading}: ${text?.replaceAll('\n', '\n  ')}`);
  return [`Handoff from ${from}.`, ...parts].join('\n');
}

function read(content: string): HandoffNotes {
  const parts = content.split(/\n(?! {2})/);
  const part = (heading: string) =>
    parts
      .find((text) => text.startsWith(heading))
      ?.slice(heading.length)
      .replaceAll('\n  ', '\n');
  return { done: part('Done: '), left: part('Left: '), files: part('Files: ')?.split('\n') ?? [] };
}

export function handoffRecords(mesh: Mesh, { all = false } = {}): HandoffRecord[] {
  return mesh.select(
    `SELECT id, frame_id, author AS "from", created_at, taken_by, taken_at FROM handoffs
     WHERE project = ? AND (? OR taken_by IS NULL) ORDER BY id`,
    Number(all),
  );
}

/** Nothing if its frame has been forgotten, still waits in the spool, or is closed to the reader. */
function withNotes(memory: Memory, record: HandoffRecord): Handoff | undefined {
  const frame = memory.find(record.frame_id)?.record;
  return frame && { ...record, ...read(frame.content) };
}

/** Those that wait for a taker or, with `all`, the taken ones too. */
export const listHandoffs = (mesh: Mesh, memory: Memory, options?: { all?: boolean }): Handoff[] =>
  handoffRecords(mesh, options).flatMap((record) => withNotes(memory, record) ?? []);

export function createHandoff(mesh: Mesh, memory: Memory, peer: Peer, draft: Partial<HandoffNotes>): Handoff {
  const { project, folder: cwd, hidden } = mesh;
  const { reader } = memory;
  const files = draft.files ?? [];
  if (!draft.done && !draft.left) throw new UserError('Say what was done, or what is left.');
  if (files.length > MAX_FILES) throw new UserError(`A handoff can name at most ${MAX_FILES} files.`);
  const notes = {
    done: draft.done ? cleanText(hidden.maskRaw(draft.done), 'What was done') : undefined,
    left: draft.left ? cleanText(hidden.maskRaw(draft.left), 'What is left') : undefined,
    files: [
      ...new Set(
        files.map((file) => placeOf(cleanPath(hidden.maskRaw(file), "A file's name"), cwd, project).path),
      ),
    ],
  };
  const text = write(peer.name, notes);
  const saved = saveNote(memory, {
    kind: 'handoff',
    // A tool's caller can give any peer's name.
    ...(peer.host || reader.kind === 'tool' ? SAVED_BY_AGENT : SAVED_BY_USER),
    text,
    source: (reader.kind === 'tool' ? (reader.host ?? 'mcp') : peer.host) ?? 'cli',
    project,
    cwd,
  });
  if (!saved.saved) throw new UserError(saved.reason);

  return mesh.change(() => {
    const waiting = () => handoffRecords(mesh).find(({ frame_id }) => frame_id === saved.id);
    if (!waiting()) {
      const id = mesh.insert('handoffs', { frame_id: saved.id, author: peer.name, created_at: Date.now() });
      mesh.record(peer.name, 'handoff.created', id);
    }
    return { ...(waiting() as HandoffRecord), ...notes };
  });
}

/** Does nothing if another peer has taken it. */
export function takeHandoff(mesh: Mesh, peer: string, id: number): void {
  const taken = mesh.store.run(
    'UPDATE handoffs SET taken_by = ?, taken_at = ? WHERE project = ? AND id = ? AND taken_by IS NULL',
    peer,
    Date.now(),
    mesh.no,
    id,
  );
  if (taken) mesh.record(peer, 'handoff.taken', id);
}

export function acceptHandoff(mesh: Mesh, memory: Memory, peer: Peer, id: number): Handoff {
  return mesh.change(() => {
    takeHandoff(mesh, peer.name, id);
    const record = handoffRecords(mesh, { all: true }).find((one) => one.id === id);
    const handoff = record && withNotes(memory, record);
    if (!handoff) throw new UserError(`This project has no handoff ${id}.`);
    const { taken_by } = handoff;
    if (taken_by !== peer.name) throw new Refusal(`${taken_by} has taken handoff ${id}.`, { id, taken_by });
    return handoff;
  });
}
