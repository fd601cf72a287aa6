import { midTurnFrameId, type Role } from '@hive-mind/shim-core/internal';
import { inferProvenance } from '../format-1.js';
import type { Store } from '../store.js';

const mayBeSpared = (row: string) =>
  `(${row}.pinned OR ${row}.kind = 'fact' OR (${row}.turn IS NULL AND ${row}.kind NOT IN ('passage', 'observation')))`;
const note = (row: string) => `BEGIN INSERT INTO unspared VALUES (${row}.id)`;
const SPARE_TRIGGERS = [
  `INSERT ON frames WHEN ${mayBeSpared('new')} ${note('new')}`,
  `UPDATE ON frames WHEN ${mayBeSpared('new')} OR old.pinned ${note('new')}`,
  `DELETE ON frames WHEN ${mayBeSpared('old')} ${note('old')}`,
  `INSERT ON tombstones ${note('new')}`,
  `UPDATE ON tombstones ${note('new')}`,
  `DELETE ON tombstones ${note('old')}`,
];

/** Gives every frame a kind, a turn, an origin and an author. The table is altered in place, so sync's triggers stay. */
export default function addProvenance(store: Store): void {
  type Columns = [Role, string, string, string | null, string | null, number, number];
  store.db.function('provenance', { varargs: true }, (...columns: Columns) => {
    const [role, source, scope, parent, labels, scripted, live] = columns;
    const metadata = { labels: JSON.parse(labels ?? '{}'), scripted: scripted === 1 };
    const { kind, origin, author } = inferProvenance(
      { role, source, scope, parent: parent ?? undefined, metadata },
      live ? 'hook' : 'unknown',
    );
    return JSON.stringify([kind, origin, author]);
  });
  store.db.function('mid_turn_id', midTurnFrameId);

  store.exec(`
DROP INDEX frames_slotted;
DROP INDEX frames_temporary;
ALTER TABLE frames RENAME COLUMN role TO kind;
-- The id of the prompt that opened its turn. A frame that stands alone has none.
ALTER TABLE frames ADD COLUMN turn TEXT;
ALTER TABLE frames ADD COLUMN origin TEXT NOT NULL DEFAULT 'unknown';
ALTER TABLE frames ADD COLUMN author TEXT NOT NULL DEFAULT 'unknown';

-- A prompt that was sent in mid-turn has no reply, and its id was made from that of a prompt shortly before it.
UPDATE frames AS f SET turn = (
  SELECT id FROM (SELECT id FROM frames WHERE session = f.session AND kind = 'user' AND created_at <= f.created_at
    ORDER BY created_at DESC LIMIT 20) WHERE mid_turn_id(id, f.content) = f.id)
WHERE kind = 'user' AND NOT match_by_text AND NOT EXISTS (SELECT 1 FROM frames WHERE parent = f.id);

-- The OFFSET keeps SQLite from calling the function once for each column.
UPDATE frames AS f SET
  turn = iif(kind = 'note', NULL, coalesce(turn, iif(kind = 'assistant', parent, NULL), id)),
  (kind, origin, author) = (
    SELECT found ->> 0, found ->> 1, found ->> 2 FROM (
      SELECT provenance(f.kind, s.host, s.id, f.parent, f.labels, f.scripted, f.live) AS found
      FROM sessions s WHERE s.no = f.session LIMIT 1 OFFSET 0));

DROP INDEX frames_by_parent;
DROP INDEX frames_standing;
ALTER TABLE frames DROP COLUMN standing;
ALTER TABLE frames DROP COLUMN live;
-- A frame's neighbours are chosen by their kinds, without their rows being read.
DROP INDEX frames_by_session;
CREATE INDEX frames_by_session ON frames (session, created_at, no, kind);
-- The frame that opens a turn is found by its id.
CREATE INDEX frames_by_turn ON frames (turn) WHERE turn <> id;
CREATE INDEX frames_correcting ON frames (parent) WHERE kind = 'correction';
CREATE INDEX frames_by_kind ON frames (kind, no >> 32) WHERE kind NOT IN ('prompt', 'reply', 'passage', 'observation');
CREATE INDEX frames_temporary ON frames (created_at) WHERE origin = 'hook' AND importance = 'temporary';
CREATE INDEX occurrences_by_frame ON occurrences (frame_id);

-- A fact is a span of its frame. These two tables are derived, and the first command to open the store fills them.
CREATE TABLE facts (
  frame INTEGER NOT NULL REFERENCES frames ON DELETE CASCADE,
  nth INTEGER NOT NULL,
  kind TEXT NOT NULL,
  -- A hash of its words, shared by every saying of it.
  key TEXT NOT NULL,
  start INTEGER NOT NULL,
  end INTEGER NOT NULL,
  -- Its frame's, so that facts can be chosen without reading frames.
  session INTEGER NOT NULL,
  at INTEGER NOT NULL,
  scripted INTEGER NOT NULL,
  -- Its terms, and what it takes back, as JSON.
  claim TEXT,
  withdraws INTEGER NOT NULL,
  PRIMARY KEY (frame, nth)
) STRICT, WITHOUT ROWID;
CREATE INDEX facts_by_kind ON facts (frame >> 32, kind, scripted, at, key, session);
CREATE INDEX facts_withdrawing ON facts (frame >> 32, at) WHERE withdraws;

-- The frame \`old\`, which may be gone or in another store, gives way to a later one. With a key, only that fact of it does.
-- Where \`old\` is itself the key, every earlier saying of that learned fact does.
CREATE TABLE replacements (
  old TEXT NOT NULL,
  key TEXT NOT NULL,
  -- What answered it in its turn gives way too.
  takes_turn INTEGER NOT NULL,
  frame INTEGER NOT NULL REFERENCES frames ON DELETE CASCADE,
  start INTEGER NOT NULL,
  PRIMARY KEY (old, key, frame)
) STRICT, WITHOUT ROWID;
CREATE INDEX replacements_by_frame ON replacements (frame);

-- The session was over at this time, which may be before its last frame.
ALTER TABLE sessions ADD COLUMN ended_at INTEGER;
-- The id of the mesh's news that was told too. The mesh keeps its text.
ALTER TABLE injections ADD COLUMN news TEXT;

-- How far \`learn\` has got in a session, as the time and number of a frame, and the job that is out for what follows.
CREATE TABLE learning (
  session INTEGER PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
  done_at INTEGER NOT NULL,
  done_frame INTEGER NOT NULL,
  job TEXT,
  -- The numbers of the job's frames, as JSON, and the host that they were given to.
  frames TEXT,
  reader TEXT,
  leased_until INTEGER NOT NULL DEFAULT 0,
  failures INTEGER NOT NULL DEFAULT 0
) STRICT;

-- An empty store has no index or facts to rebuild.
INSERT OR REPLACE INTO meta SELECT * FROM (VALUES ('tokenizer', 2), ('facts', 2)) WHERE NOT EXISTS (SELECT 1 FROM frames);

-- It tells a project's own folder from a later one at the same path.
ALTER TABLE projects ADD COLUMN made_at INTEGER NOT NULL DEFAULT 0;
UPDATE projects SET made_at = CAST(unixepoch('subsec') * 1000 AS INTEGER);

-- The ids whose entry in the spare file is out of date.
CREATE TABLE unspared (id TEXT NOT NULL) STRICT;
${SPARE_TRIGGERS.map((event, index) => `CREATE TRIGGER spare_${index} AFTER ${event}; END;`).join('\n')}`);
}
