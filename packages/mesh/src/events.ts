import { type EventType, MAX_EVENTS, type Mesh } from './mesh.js';

export interface MeshEvent {
  id: number;
  at: string;
  peer: string;
  type: EventType;
  /** A task's, message's or handoff's id, or a lock's resource. */
  subject?: string;
}

/** The latest `limit` of those after the id `after`, oldest first. */
export function listEvents(mesh: Mesh, { after = 0, limit = MAX_EVENTS } = {}): MeshEvent[] {
  const query =
    'SELECT id, at, peer, type, subject FROM events WHERE project = ? AND id > ? ORDER BY id DESC LIMIT ?';
  return mesh.select<MeshEvent>(query, after, limit).reverse();
}
