import { UserError } from '@hive-mind/core';
import { asStored } from '@hive-mind/kit';
import {
  defineTool,
  described,
  integer,
  requireReadable,
  shortText,
  type Tool,
  workspaceArgument,
} from '@hive-mind/kit/tools';
import { DAY_MS } from '@hive-mind/shim-core/internal';
import * as z from 'zod/mini';
import { digestOf } from './digest.js';
import { sightingsOf } from './fix.js';
import { wholeSession } from './session.js';
import { findSession, latestSessions, type Story } from './sessions.js';
import { changesTo } from './why.js';

const LISTED = 10;

const brief = <Told extends Story>(story: Told): Told => ({
  ...story,
  files: story.files.slice(0, LISTED),
  commits: story.commits.slice(-LISTED),
});

const askHistory = defineTool({
  title: 'Ask the history',
  description:
    '"why": the sessions that changed a file, and why. "fix": what mended an error before. "session": one session and its last messages, to continue it. "digest": recent sessions.',
  annotations: { readOnlyHint: true },
  core: true,
  input: z.object({
    question: z.enum(['why', 'fix', 'session', 'digest']),
    about: described(z.optional(shortText(50_000)), "The path, the error's text, or the session's id."),
    days: described(z._default(integer(1, 3650), 7), 'For "digest".'),
    limit: z._default(integer(1, 20), 8),
    workspace: workspaceArgument,
  }),
  run({ question, about, days, limit, workspace }, context) {
    const project = requireReadable(context, workspace);
    const views = context.memory().viewsOf(project);
    if (question === 'digest') {
      const digest = digestOf(views, Date.now() - days * DAY_MS, limit);
      return { ...digest, sessions: digest.sessions.map(brief) };
    }
    if (question === 'session') {
      const session = about ? findSession(views, about) : latestSessions(views, 1)[0];
      if (!session) throw new UserError('No such session is within reach.');
      const { messages, ...story } = brief(wholeSession(views, session));
      return {
        ...story,
        earlier_messages: Math.max(0, messages.length - limit),
        messages: messages.slice(-limit),
      };
    }
    if (!about?.trim()) throw new UserError(`"${question}" needs "about".`);
    return question === 'fix'
      ? sightingsOf(views, about, limit)
      : { changes: changesTo(views, project, asStored(about, project, context.caller.cwd), limit) };
  },
});

export const HISTORY_TOOLS: Record<string, Tool> = { ask_history: askHistory };
