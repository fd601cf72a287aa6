import {
  correctMemory,
  drain,
  explainHook,
  forget,
  listProjects,
  listRules,
  listSessions,
  type Memory,
  selectFrames,
  selectRecords,
  setPinned,
  UserError,
} from '@hive-mind/core';
import { IMPORTANCE_LEVELS, type MemoryRecord, whatIsLeftOut } from '@hive-mind/shim-core/internal';
import { z } from 'zod';
import { Gone, limit, name, prose, reader, time, wholeNumber, writer } from './endpoint.js';
import { meshProjects } from './projects.js';
import { hostsOnRecord } from './reads/activity.js';
import { browse } from './reads/browse.js';
import { transcriptOf } from './reads/transcript.js';

const scope = { project: name.optional(), host: name.optional(), before: time.optional() };
const window = { offset: wholeNumber.optional(), limit: limit(40, 200) };

/** The page gets its ids from us, so one that is missing has been forgotten, most likely a moment ago. */
function stored(memory: Memory, id: string): MemoryRecord {
  const found = memory.find(id);
  if (found) return found.record;
  throw new Gone('This memory is not stored. It may just have been forgotten.');
}

/** All else that was said or done in a frame's turn. */
function restOfTurn(memory: Memory, { id, turn }: MemoryRecord): string[] {
  const clauses = "WHERE (f.id = ?1 OR (f.turn <> f.id AND f.turn = ?1)) AND f.id <> ?2 AND f.kind <> 'fact'";
  return turn
    ? memory.existing().flatMap((store) => selectRecords(store, clauses, turn, id).map((record) => record.id))
    : [];
}

export const memoryReads = {
  overview: reader({}, (memory) => ({
    projects: listProjects(memory),
    mesh_projects: meshProjects(memory.dataDir).map(({ key }) => key),
    hosts: hostsOnRecord(memory),
    paused: memory.settings.paused,
    /** It changes whenever something is forgotten. */
    erased: memory
      .existing()
      .map((store) => store.value('SELECT max(at) FROM tombstones'))
      .join(),
  })),

  search: reader(
    {
      q: z.string().max(500).default(''),
      ...scope,
      since: time.optional(),
      importance: z.enum(IMPORTANCE_LEVELS).optional(),
      pinned: z.stringbool().optional(),
      limit: limit(30, 200),
    },
    (memory, { q, project, ...options }) => browse(memory.allViews(project), q, options),
  ),

  conversation: reader({ id: name, ...window }, (memory, { id, ...rest }) => {
    const { host, session_id } = stored(memory, id);
    return transcriptOf(memory, host, session_id, { ...rest, around: id });
  }),

  sessions: reader(
    { ...scope, skip: wholeNumber.optional(), limit: limit(50, 200) },
    (memory, { project, limit, ...filter }) => ({
      sessions: listSessions(memory.allViews(project), limit, filter),
    }),
  ),

  session: reader(
    { host: name, id: name, around: name.optional(), ...window },
    (memory, { host, id, ...rest }) => {
      const transcript = transcriptOf(memory, host, id, rest);
      if (transcript.total === 0)
        throw new Gone(
          'Nothing of this session is stored. It has had no turn yet, or it has been forgotten.',
        );
      return transcript;
    },
  ),

  turn: reader({ id: name }, (memory, { id }) => ({ others: restOfTurn(memory, stored(memory, id)) })),

  explain: reader({ id: name }, (memory, { id }) => {
    const { project, project_root, cwd, content, host, session_id } = stored(memory, id);
    return explainHook(memory, { key: project, root: project_root }, content, {
      host,
      sessionId: session_id,
      folder: cwd,
    });
  }),
};

export const memoryWrites = {
  pin: writer({ id: name, pinned: z.boolean() }, (memory, { id, pinned }) => {
    setPinned(memory, stored(memory, id).id, pinned);
    return { id, pinned };
  }),

  correct: writer({ id: name, text: prose }, (memory, { id, text }) => {
    const { project: key, project_root: root } = stored(memory, id);
    const saved = correctMemory(memory, id, text, 'console');
    if (!saved.saved) throw new UserError(saved.reason);
    const stops = listRules(memory.viewsOf({ key, root })).some(
      ({ trigger, sources }) => trigger && sources.includes(saved.id),
    );
    const kept = stops
      ? 'Corrected. The rule keeps its trigger, which you can remove under Rules.'
      : undefined;
    return { id: saved.id, corrects: id, notice: saved.reason ?? whatIsLeftOut(text) ?? kept };
  }),

  forget: writer(
    { ids: z.array(name).min(1).max(200), turns: z.boolean().optional() },
    (memory, { ids, turns }) => {
      // A turn that is still in the spool would escape.
      drain(memory);
      const named = ids.map((id) => stored(memory, id));
      const selection = {
        ids: [...ids, ...(turns ? named.flatMap((record) => restOfTurn(memory, record)) : [])],
      };
      const records = selectFrames(memory, selection);
      return { forgotten: records.length, unscrubbed: forget(memory, records, selection) };
    },
  ),
};
