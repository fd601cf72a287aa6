import { randomUUID } from 'node:crypto';
import {
  encodeFrame,
  encodeNote,
  PERSONAL,
  resolveProject,
  SAVED_BY_USER,
  writeToSpool,
} from '@hive-mind/shim-core/internal';
import { onTestFinished } from 'vitest';
import { box } from '#testing/isolate';
import { folderAt, openAsUser } from '#testing/memory';
import { newcomer } from '../src/context/audience';
import { serve } from '../src/engine';
import { drain } from '../src/ingest/drain';
import { save } from '../src/ingest/save';
import { lookUp } from '../src/look-up';
import { allRecords } from '../src/reports/listings';

export function open(options = {}) {
  const memory = openAsUser(box.dataDir, options);
  onTestFinished(() => memory.close());
  return memory;
}

export const shop = () => box.folder('shop');
export const daysAgo = (days) => new Date(Date.now() - days * 86_400_000).toISOString();

/** Spools a turn, as its hooks would, and gives its frames. */
export function spoolTurn(prompt, reply?, fields = {}) {
  const common = { source: 'codex', sessionId: 'past', turnId: randomUUID(), cwd: shop(), ...fields };
  const events = [{ type: 'prompt', text: prompt }, ...(reply ? [{ type: 'reply', text: reply }] : [])];
  return events.map((event) => {
    const frame = encodeFrame({ ...common, ...event });
    writeToSpool(box.dataDir, { kind: 'frame', frame });
    return frame;
  });
}

export function note(memory, text, { personal = false, ...fields } = {}) {
  const project = personal ? { key: PERSONAL } : resolveProject(shop());
  return save(memory, encodeNote({ ...SAVED_BY_USER, text, source: 'cli', project, ...fields })).id;
}

export function found(memory, query, cwd = shop()) {
  drain(memory);
  const project = resolveProject(cwd);
  return lookUp(memory.viewsOf(project), project, query, { limit: 10 }).map((hit) => hit.content);
}

export function stored(memory) {
  drain(memory);
  return [...allRecords(memory.allViews())].map((record) => record.content);
}

const audience = () => newcomer(resolveProject(shop()));
export const briefing = (maxBytes = 6000) =>
  serve(folderAt(box.dataDir), { op: 'brief', audience: audience(), maxBytes });
export const recalled = (prompt) =>
  serve(folderAt(box.dataDir), { op: 'recall', audience: audience(), maxBytes: 2500, prompt })?.text;
