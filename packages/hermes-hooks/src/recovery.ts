// While the child is down the plugin notes only which sessions it missed. Their turns are in Hermes's own database.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { isTurnEvent } from '@hive-mind/harvest';
import {
  asString,
  createLifecycle,
  createLogger,
  dataPath,
  describeError,
  EVERYWHERE,
  encodeFrame,
  type JsonObject,
  listDir,
  loadPolicy,
  Policy,
  parseObject,
  readIfExists,
  resolveProject,
  resolveSettings,
  SettingsError,
  textFingerprint,
  writeToSpool,
} from '@hive-mind/shim-core/internal';
import { hermesEvents, hermesTurns } from './history/history.js';
import { readStateDb } from './state-db.js';
import { HERMES } from './traits.js';

/** By the settings and the environment that the note recorded. When in doubt, it was not. */
function wasCapturing({ settings, disable }: JsonObject, cwd: string): boolean {
  const written = parseObject(asString(settings) ?? '{}');
  if (!written || !['', '0', 'false', 'no'].includes(String(disable).toLowerCase())) return false;
  try {
    return !new Policy(resolveSettings(written)).whyNotCapture({
      project: resolveProject(cwd, 'hermes'),
      folder: cwd,
    });
  } catch (error) {
    if (error instanceof SettingsError) return false;
    throw error;
  }
}

/** Gives whether the note is done with. */
async function recoverSession(dataDir: string, note: JsonObject, wasCaptured: boolean): Promise<boolean> {
  const [home, sessionId, cwd] = [String(note.home), String(note.session_id), String(note.cwd)];
  const turns =
    readStateDb(home, (db) => {
      const session = db.session(sessionId);
      return session && hermesTurns(db, { ...session, cwd }, dataDir);
    }) ?? [];
  const messages = hermesEvents(turns).filter(isTurnEvent);
  if (wasCaptured) {
    const lifecycle = createLifecycle({ shim: 'hermes', dataDir, bridge: { call: async () => ({}) } });
    await lifecycle.handle({ type: 'history', ...HERMES, sessionId, cwd, messages });
  } else {
    const fingerprints = messages.map((message) => textFingerprint(encodeFrame(message)));
    writeToSpool(dataDir, { kind: 'withheld-history', fingerprints });
  }
  return turns.every((turn) => turn.finished);
}

/** Spools the sessions that the plugin has noted. The store takes only the turns that it lacks. */
export async function recoverMissedTurns(dataDir: string): Promise<void> {
  const folder = dataPath(dataDir, 'sessions', 'hermes', 'missed');
  const paths = listDir(folder).flatMap((name) => (name.endsWith('.json') ? join(folder, name) : []));
  if (paths.length === 0) return;
  if (loadPolicy(dataDir).whyNotCapture(EVERYWHERE)) return;

  const notes = paths.map((path) => {
    const note = parseObject(readIfExists(path) ?? '') ?? {};
    return { path, note, wasCaptured: wasCapturing(note, String(note.cwd)) };
  });
  // A note does not say which of a session's turns it is about, so what must stay out goes first.
  notes.sort((a, b) => Number(a.wasCaptured) - Number(b.wasCaptured));
  const unreadable = new Set<unknown>();
  for (const { path, note, wasCaptured } of notes) {
    if (unreadable.has(note.session_id)) continue;
    try {
      if (await recoverSession(dataDir, note, wasCaptured)) rmSync(path, { force: true });
    } catch (error) {
      // One profile's damaged history must stop neither the others nor an install. The note stays.
      createLogger(dataDir, 'hermes').error(describeError(error), { event: 'recovery' });
      unreadable.add(note.session_id);
    }
  }
}
