import { basename, dirname, join } from 'node:path';
import {
  asString,
  IMPORTANCE_LEVELS,
  type JsonObject,
  PERSONAL,
  type Project,
  resolveDataDir,
  scrub,
} from '@hive-mind/shim-core/internal';
import { conversationIn } from '../chats/read-records.js';
import { paragraphsOf, passagesOf } from '../documents/passages.js';
import { hasTable, type Rows, readDatabase } from '../foreign-database.js';
import type { Conversation, FormatReader, Item } from '../reader.js';
import { parseTime } from '../time.js';

const NAME = 'hive-mind-0.4';
/** What its hooks put before a message: `[hm session:<id> src:<host> event:<type>] `. */
const PREFIX = /^\[hm ([^\]]*)\]\s*/;
const ROLES = { user: /prompt/, assistant: /stop|response/ };
/** What its hooks stored when they had nothing to say. */
const PLACEHOLDER = /^(?:session ended at [\d:.TZ-]+|\(no summary\))$/;
const IDENTITY = ['name', 'role', 'department', 'personality', 'capabilities', 'system_prompt'];

/** It knows a workspace only by its folder's last name. Its `personal.mind` holds any project's turns. */
const projectNamed = (workspace?: string): Project => ({
  key: workspace && workspace !== 'personal' ? `source:${NAME}:${workspace}` : `source:${NAME}`,
});

function* framesOf(rows: Rows, workspace: string | undefined, archived: Set<string>): Generator<Item> {
  const conversations = new Map<string, Conversation>();
  for (const row of rows('memory_frames')) {
    const [prefix = '', tags = ''] = PREFIX.exec(String(row.content)) ?? [];
    const tag = (name: string) => new RegExp(`(?:^| )${name}:(\\S+)`).exec(tags)?.[1];
    const text = String(row.content).slice(prefix.length);
    const time = parseTime(row.created_at);
    const id = tag('session') ?? String(row.gop_id);
    const project = projectNamed(
      workspace ?? tag('ws') ?? (tag('project') && basename(tag('project') ?? '')),
    );
    const role = (['user', 'assistant'] as const).find((role) => ROLES[role].test(tag('event') ?? ''));
    const importance = IMPORTANCE_LEVELS.find((level) => level === row.importance);

    if (!importance) yield { kind: 'skipped', reason: 'memories that hive-mind 0.4 had deprecated' };
    else if (prefix && role !== 'user' && PLACEHOLDER.test(text))
      yield { kind: 'skipped', reason: "placeholders that hive-mind 0.4's hooks wrote" };
    else if (role) {
      const { messages } = conversationIn(conversations, { id, project }, `${project.key} ${id}`);
      messages.push({ role, text, time });
    } else if (!archived.has(opening(text))) {
      const kind = row.source === 'import' ? 'observation' : undefined;
      yield { kind: 'notes', id, project, notes: [{ text, time, importance, kind }] };
    }
  }
  yield* conversations.values();
}

/** An imported chat's frame is the start of what the archive has in full, after its source and title. */
const opening = (text: string) => text.slice(0, 200);

function* itemsOf(rows: Rows, workspace: string | undefined): Generator<Item> {
  const archived = new Set<string>();
  for (const row of rows('raw_archive')) {
    if (row.erased_at || !row.content) continue;
    const heading = `[${row.source}] ${row.title ?? ''}`;
    archived.add(opening(`${heading}: ${row.content}`));
    const notes = passagesOf(paragraphsOf(scrub(String(row.content)))).map((passage) => ({
      text: `${heading}: ${passage}`,
      time: parseTime(row.source_timestamp ?? row.created_at),
      importance: 'normal' as const,
      kind: 'observation' as const,
    }));
    yield { kind: 'notes', id: String(row.archive_uid), project: projectNamed(workspace), notes };
  }
  yield* framesOf(rows, workspace, archived);
  for (const row of rows('identity')) yield* identityIn(row);
}

function* identityIn(row: JsonObject): Generator<Item> {
  const text = IDENTITY.filter((field) => asString(row[field]))
    .map((field) => `${field.replace('_', ' ')}: ${row[field]}`)
    .join('\n');
  const notes = [{ text, time: parseTime(row.updated_at) }];
  if (text) yield { kind: 'notes', id: '', project: { key: PERSONAL }, notes };
}

export const oldHiveMindReader: FormatReader = {
  name: NAME,
  roots: (env) => ['personal.mind', 'workspaces'].map((name) => join(resolveDataDir(env), name)),
  isCandidate: (path) => path.endsWith('.mind'),
  recognises: (input) => hasTable(input, 'memory_frames'),
  read(input) {
    const workspace = basename(input.name) === 'workspace.mind' ? basename(dirname(input.name)) : undefined;
    return readDatabase(input, (rows) => itemsOf(rows, workspace));
  },
};
