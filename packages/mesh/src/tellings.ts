// What sessions were told of the mesh, for the console to show.
import { type Memory, StoreError } from '@hive-mind/core';
import { shortHash } from '@hive-mind/shim-core/internal';
import { listHandoffs } from './handoffs.js';
import { handoffWords } from './hook/facts.js';
import type { Mesh } from './mesh.js';
import { hasDatabase, withDatabase, withMesh } from './open-mesh.js';

/** A handoff's words are stored once, as a memory, so a telling keeps only the start of its line. */
const HANDOFF_LINE = /^(- \[handoff (\d+)\] From peer \S+, [^.]*\.).*/gm;

/** Gives its id. */
export function keepTelling(mesh: Mesh, peer: string, text: string): string {
  const at = Date.now();
  const id = shortHash(`${at} ${process.pid} ${Math.random()}`);
  mesh.insert('tellings', { id, peer, at, text: text.replace(HANDOFF_LINE, '$1') });
  return id;
}

/** Nothing, once it has expired or been forgotten, or if the mesh cannot be read. */
export function readTelling(memory: Memory, id: string): string | undefined {
  const { dataDir, options } = memory;
  const query = 'SELECT text, key FROM tellings JOIN projects ON no = project WHERE id = ?';
  try {
    const row =
      hasDatabase(dataDir) &&
      withDatabase(dataDir, (store) => store.get<{ text: string; key: string }>(query, id), options);
    if (!row) return undefined;
    return row.text.replace(HANDOFF_LINE, (_, start, number) => {
      const all = withMesh(
        dataDir,
        { key: row.key },
        (mesh) => listHandoffs(mesh, memory, { all: true }),
        options,
      );
      const handoff = all.find((each) => each.id === Number(number));
      return `${start} ${handoff ? handoffWords(handoff) : '(since forgotten)'}`;
    });
  } catch (error) {
    if (error instanceof StoreError) return undefined;
    throw error;
  }
}
