/** Times are epoch milliseconds. Peers are named by their name, so a record outlives the peer that made it. */
export const MIGRATIONS = [
  `
CREATE TABLE projects (
  no INTEGER PRIMARY KEY,
  key TEXT NOT NULL UNIQUE,
  root TEXT,
  version INTEGER NOT NULL DEFAULT 0,
  tidied_at INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE peers (
  project INTEGER NOT NULL,
  name TEXT NOT NULL COLLATE NOCASE,
  host TEXT,
  session TEXT,
  state TEXT NOT NULL,
  tags TEXT NOT NULL DEFAULT '[]',
  checkout TEXT,
  process TEXT,
  runner TEXT,
  is_known INTEGER NOT NULL DEFAULT 0,
  joined_at INTEGER NOT NULL,
  seen_at INTEGER NOT NULL,
  PRIMARY KEY (project, name),
  UNIQUE (project, host, session)
) STRICT;

CREATE TABLE tasks (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  project INTEGER NOT NULL,
  title TEXT NOT NULL,
  details TEXT,
  note TEXT,
  status TEXT NOT NULL,
  priority INTEGER NOT NULL,
  owner TEXT,
  created_by TEXT NOT NULL,
  updated_by TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  updated_at INTEGER NOT NULL
) STRICT;
CREATE INDEX tasks_by_status ON tasks (project, status);

CREATE TABLE messages (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  project INTEGER NOT NULL,
  sender TEXT NOT NULL,
  address TEXT NOT NULL,
  text TEXT NOT NULL,
  is_question INTEGER NOT NULL,
  reply_to INTEGER,
  sent_at INTEGER NOT NULL,
  read_by TEXT NOT NULL DEFAULT '[]'
) STRICT;
CREATE INDEX messages_by_time ON messages (project, sent_at);

CREATE TABLE locks (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  project INTEGER NOT NULL,
  resource TEXT NOT NULL,
  kind TEXT NOT NULL,
  holder TEXT NOT NULL,
  reason TEXT,
  ttl INTEGER NOT NULL,
  acquired_at INTEGER NOT NULL,
  expires_at INTEGER NOT NULL,
  released_by TEXT
) STRICT;

CREATE TABLE handoffs (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  project INTEGER NOT NULL,
  frame_id TEXT NOT NULL,
  author TEXT NOT NULL,
  created_at INTEGER NOT NULL,
  taken_by TEXT,
  taken_at INTEGER
) STRICT;

CREATE TABLE edits (
  project INTEGER NOT NULL,
  checkout TEXT NOT NULL,
  file TEXT NOT NULL,
  peer TEXT NOT NULL,
  at INTEGER NOT NULL,
  PRIMARY KEY (project, checkout, file, peer)
) STRICT, WITHOUT ROWID;

CREATE TABLE events (
  project INTEGER NOT NULL,
  id INTEGER NOT NULL,
  at INTEGER NOT NULL,
  peer TEXT NOT NULL,
  type TEXT NOT NULL,
  subject TEXT,
  PRIMARY KEY (project, id)
) STRICT, WITHOUT ROWID;
`,
  `
ALTER TABLE peers ADD COLUMN has_own_process INTEGER NOT NULL DEFAULT 0;
ALTER TABLE peers ADD COLUMN variable TEXT;
ALTER TABLE tasks ADD COLUMN folder TEXT NOT NULL DEFAULT '';
ALTER TABLE messages ADD COLUMN folder TEXT NOT NULL DEFAULT '';
ALTER TABLE locks ADD COLUMN folder TEXT NOT NULL DEFAULT '';
ALTER TABLE edits ADD COLUMN folder TEXT NOT NULL DEFAULT '';

ALTER TABLE peers ADD COLUMN pane TEXT;
ALTER TABLE peers ADD COLUMN let_go TEXT;
ALTER TABLE peers ADD COLUMN called_at INTEGER;
ALTER TABLE peers ADD COLUMN wake_address TEXT;
ALTER TABLE peers ADD COLUMN wakes INTEGER NOT NULL DEFAULT 0;
ALTER TABLE messages ADD COLUMN delivered_to TEXT NOT NULL DEFAULT '[]';

-- The news that sessions were told. The store's record of each injection names one.
CREATE TABLE tellings (
  id TEXT PRIMARY KEY,
  project INTEGER NOT NULL,
  peer TEXT NOT NULL,
  at INTEGER NOT NULL,
  text TEXT NOT NULL
) STRICT;
`,
];

/** Every table but `projects`. Each has a `project` column. */
export const PROJECT_TABLES = [
  'peers',
  'tasks',
  'messages',
  'locks',
  'handoffs',
  'edits',
  'events',
  'tellings',
];
