import { join } from 'node:path';
import {
  asArray,
  asRecord,
  asString,
  type Env,
  expandHome,
  homeDir,
  type JsonObject,
  PERSONAL,
  parseObject,
  readIfExists,
} from '@hive-mind/shim-core/internal';
import { conversationIn } from '../chats/read-records.js';
import { hasTable, type Rows, readDatabase } from '../foreign-database.js';
import type { Conversation, FormatReader, Item, Notes } from '../reader.js';
import { parseTime } from '../time.js';

const SUMMARY_PARTS = {
  request: 'Request',
  investigated: 'Investigated',
  learned: 'Learned',
  completed: 'Completed',
  next_steps: 'Next steps',
  notes: 'Notes',
};

/** It knows a project only by its folder's last name, which two projects can share. So none is taken for ours. */
const projectNamed = (name: unknown) => ({ key: name ? `source:claude-mem:${name}` : 'source:claude-mem' });
const timeOf = (row: JsonObject) => parseTime(row.created_at) ?? parseTime(row.created_at_epoch);
const lines = (...parts: unknown[]) => parts.filter(asString).join('\n');

function observationIn(row: JsonObject): Notes['notes'][number] {
  const facts = asArray(parseObject(`{"facts":${row.facts}}`)?.facts).map((fact) => `- ${fact}`);
  const text = lines(row.title, row.subtitle, row.narrative || row.text, ...facts);
  return row.type === 'decision'
    ? { text, importance: 'important' }
    : { text, importance: 'normal', kind: 'observation' };
}

function summaryIn(row: JsonObject): Notes['notes'][number] {
  const parts = Object.entries(SUMMARY_PARTS).map(
    ([column, name]) => row[column] && `${name}: ${row[column]}`,
  );
  return { text: lines(...parts), importance: 'normal', kind: 'observation' };
}

const NOTE_TABLES = { observations: observationIn, session_summaries: summaryIn };

// Older versions say `claude_session_id` and `sdk_session_id`.
const hostSession = (row: JsonObject) => String(row.content_session_id ?? row.claude_session_id);
const ownSession = (row: JsonObject) => String(row.memory_session_id ?? row.sdk_session_id);

function* itemsOf(rows: Rows): Generator<Item> {
  const sessions = [...rows('sdk_sessions')];
  const projects = new Map(sessions.map((row) => [hostSession(row), row.project]));
  const hostSessions = new Map(sessions.map((row) => [ownSession(row), hostSession(row)]));

  const conversations = new Map<string, Conversation>();
  for (const row of rows('user_prompts')) {
    const id = hostSession(row);
    const { messages } = conversationIn(conversations, { id, project: projectNamed(projects.get(id)) });
    messages.push({ role: 'user', text: String(row.prompt_text), time: timeOf(row) });
  }
  yield* conversations.values();

  for (const [table, noteIn] of Object.entries(NOTE_TABLES)) {
    for (const row of rows(table)) {
      yield {
        kind: 'notes',
        id: hostSessions.get(ownSession(row)) ?? ownSession(row),
        project: projectNamed(row.merged_into_project ?? row.project),
        notes: [{ ...noteIn(row), time: timeOf(row) }],
      };
    }
  }
  for (const row of rows('directives')) {
    if (row.status !== 'active') continue;
    const project = row.scope === 'global' ? { key: PERSONAL } : projectNamed(row.project);
    const rule = { text: String(row.content), importance: 'critical' as const, time: timeOf(row) };
    yield { kind: 'notes', id: '', project, notes: [rule] };
  }
}

/** The settings stay in the usual folder when they move the rest. Older ones are nested under `env`. */
function dataDirOf(env: Env): string {
  const usual = join(homeDir(env), '.claude-mem');
  const settings = parseObject(readIfExists(join(usual, 'settings.json')) ?? '');
  const moved = asString(asRecord(settings?.env ?? settings).CLAUDE_MEM_DATA_DIR);
  return expandHome(env.CLAUDE_MEM_DATA_DIR || moved || usual, env);
}

export const claudeMemReader: FormatReader = {
  name: 'claude-mem',
  roots: (env) => [join(dataDirOf(env), 'claude-mem.db')],
  isCandidate: (path) => path.endsWith('.db'),
  recognises: (input) => hasTable(input, 'sdk_sessions'),
  read: (input) => readDatabase(input, itemsOf),
};
