import { redact, removeRulesFiles, summarize, textFingerprint } from '@hive-mind/shim-core/internal';
import { rebuildFacts } from '../facts/record.js';
import { recordOccurrence } from '../ingest/occurrences.js';
import { REVISED } from '../ingest/write-frame.js';
import type { Memory } from '../memory.js';
import { rebuildIndex } from '../search/term-index.js';
import { storedRecords } from '../store/frames.js';
import { FRAMES_PER_PROJECT } from '../store/projects.js';
import { LIST, type Store } from '../store/store.js';
import { scrubBackups } from './backups.js';
import { scrubFeatures } from './features.js';

/** It goes up whenever redaction learns to take out more. */
const REDACTION_VERSION = 2;
const ROWS_AT_ONCE = 2000;

interface Texts {
  content: string;
  files: string | null;
  commands: string | null;
  labels: string | null;
}
type Row = Texts & { no: number; id: string };

function redacted({ content, files, commands, labels }: Texts): Texts {
  const inJson = (json: string | null) =>
    json &&
    JSON.stringify(
      JSON.parse(json, (_, value) =>
        typeof value === 'string' && redact(value) !== value.trim() ? redact(value) : value,
      ),
    );
  return {
    content: redact(content) || content,
    files: inJson(files),
    commands: inJson(commands),
    labels: inJson(labels),
  };
}

/** It uses only what every format has, so that it serves a backup too. Gives the frames that it changed. */
function redactRows(store: Store): Row[] {
  const changed: Row[] = [];
  const query = `SELECT no, id, content, files, commands, labels FROM frames WHERE no > ? ORDER BY no LIMIT ${ROWS_AT_ONCE}`;
  for (let rows = store.all<Row>(query, -1); rows.length > 0; rows = store.all(query, rows.at(-1)?.no ?? 0)) {
    for (const row of rows) {
      const clean = redacted(row);
      if (Object.entries(clean).every(([column, text]) => text === row[column as keyof Texts])) continue;
      const { content, files, commands, labels } = clean;
      // The change is not dated now, or sync would take it for a save that came after another machine's forget.
      store.run(
        `UPDATE frames SET content = ?, summary = ?, files = ?, commands = ?, labels = ?, ${REVISED} WHERE id = ?`,
        ...[content, summarize(content), files, commands, labels, 0, row.id],
      );
      changed.push({ ...row, ...clean });
    }
  }
  return changed;
}

function redactStore(memory: Memory, store: Store): number {
  return store.transaction(() => {
    const changed = redactRows(store);
    const ids = changed.map(({ id }) => id);
    const projects = [...new Set(changed.map(({ no }) => Math.floor(no / FRAMES_PER_PROJECT)))];
    // History will have these turns in their new words, and must still know them.
    for (const { id, host, session_id, role, content } of storedRecords(
      store,
      `WHERE f.id IN ${LIST}`,
      JSON.stringify(ids),
    ))
      recordOccurrence(store, textFingerprint({ source: host, scope: session_id, role, content }), id, null);
    if (changed.length > 0) {
      for (const feature of memory.features) feature.onRemoval?.(store, { projects, ids });
      rebuildIndex(store);
      rebuildFacts(store);
    }
    return changed.length;
  });
}

/** Puts what is stored through today's redaction, once. `unscrubbed` are the files that may still hold what it took out. */
export function redactAgain(memory: Memory): { redacted: number; unscrubbed: string[] } {
  const due = memory
    .existing()
    .filter((store) => store.value("SELECT value FROM meta WHERE key = 'redaction'") !== REDACTION_VERSION);
  if (due.length === 0) return { redacted: 0, unscrubbed: [] };
  const counts = due.map((store) => redactStore(memory, store));
  const left = [
    ...due.flatMap((store, index) => (counts[index] ? store.rewrite() : [])),
    ...scrubBackups(memory, (backup) => redactRows(backup).length > 0),
    ...memory.features.flatMap((feature) => feature.redactAgain?.(memory) ?? []),
    ...scrubFeatures(memory),
  ];
  removeRulesFiles(memory.dataDir);
  for (const store of due)
    store.run("INSERT OR REPLACE INTO meta VALUES ('redaction', ?)", REDACTION_VERSION);
  return { redacted: counts.reduce((sum, count) => sum + count, 0), unscrubbed: [...new Set(left)] };
}
