import {
  correctMemory,
  drain,
  explainHook,
  forget,
  listProjects,
  listSessions,
  selectFrames,
  setPinned,
  UserError,
} from '@hive-mind/core';
import { IMPORTANCE_LEVELS, MAX_CONTENT_CHARS, whatIsLeftOut } from '@hive-mind/shim-core/internal';
import { z } from 'zod';
import { limit, name, reader, time, wholeNumber, writer } from './endpoint.js';
import { meshProjects } from './mesh-api.js';
import { hostsOnRecord } from './reads/activity.js';
import { browse } from './reads/browse.js';
import { transcriptOf } from './reads/transcript.js';

const scope = { project: name.optional(), host: name.optional(), before: time.optional() };
const window = { offset: wholeNumber.optional(), limit: limit(40, 200) };

export const memoryReads = {
  overview: reader({}, (memory) => ({
    projects: listProjects(memory),
    mesh_projects: meshProjects(memory.dataDir).map(({ key }) => key),
    hosts: hostsOnRecord(memory),
    paused: memory.settings.paused,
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
    const { host, session_id } = memory.require(id).record;
    return transcriptOf(memory, host, session_id, { ...rest, around: id });
  }),

  sessions: reader({ ...scope, limit: limit(50, 200) }, (memory, { project, limit, ...filter }) => ({
    sessions: listSessions(memory.allViews(project), limit, filter),
  })),

  session: reader({ host: name, id: name, ...window }, (memory, { host, id, ...rest }) => {
    const transcript = transcriptOf(memory, host, id, rest);
    if (transcript.total === 0) throw new UserError(`No session has the id ${id}.`);
    return transcript;
  }),

  explain: reader({ id: name }, (memory, { id }) => {
    const { project, project_root, cwd, content, host, session_id } = memory.require(id).record;
    return explainHook(memory, { key: project, root: project_root }, content, {
      host,
      sessionId: session_id,
      folder: cwd,
    });
  }),
};

export const memoryWrites = {
  pin: writer({ id: name, pinned: z.boolean() }, (memory, { id, pinned }) => {
    setPinned(memory, id, pinned);
    return { id, pinned };
  }),

  correct: writer({ id: name, text: z.string().max(MAX_CONTENT_CHARS) }, (memory, { id, text }) => {
    const saved = correctMemory(memory, id, text, 'console');
    if (!saved.saved) throw new UserError(saved.reason);
    return { id: saved.id, corrects: id, notice: saved.reason ?? whatIsLeftOut(text) };
  }),

  forget: writer({ ids: z.array(name).min(1).max(200) }, (memory, selection) => {
    // A turn that is still in the spool would escape.
    drain(memory);
    const records = selectFrames(memory, selection);
    return { forgotten: records.length, unscrubbed: forget(memory, records, selection) };
  }),
};
