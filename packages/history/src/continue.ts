// Carries a session on, in its own host or in another.
import {
  cardOf,
  compose,
  type Memory,
  newcomer,
  type Quote,
  quoteCard,
  readerOf,
  UserError,
  viewsFor,
} from '@hive-mind/core';
import type { LaunchableHost } from '@hive-mind/kit';
import { CONTINUE_REQUEST, type Project, REASONS } from '@hive-mind/shim-core/internal';
import { type FoundSession, findSession, framesOf } from './sessions.js';

const LAST_MESSAGES = 6;
const PASSAGE_CHARS = 1200;
/** It is one argument of a command line. */
const MAX_BYTES = 7000;

/** The session's card and last turns, as far as `host` may read them. */
export function handover(memory: Memory, here: Project, { id }: FoundSession, host: LaunchableHost): string {
  const audience = { ...newcomer(here), host: host.id, folder: process.cwd() };
  const text = memory.as(readerOf(audience), () => {
    const closed = memory.whyClosed(here);
    if (closed) throw new UserError(`${host.name} is told nothing here. ${REASONS[closed]}`);
    const views = viewsFor(memory, audience);
    const session = findSession(views, id);
    if (!session) return undefined;
    const last = framesOf(session)
      .filter(({ kind }) => ['prompt', 'plan', 'answer', 'refusal', 'reply'].includes(kind))
      .slice(-LAST_MESSAGES);
    const card = quoteCard(cardOf(views, session), 'The session to continue', 0.4).filter(
      ({ record }) => !last.some(({ id }) => id === record.id),
    );
    const turns = last.map((record): Quote => ({ record, heading: 'Its last turns', locate: () => 0 }));
    return compose({
      groups: [[...card, ...turns]],
      maxPassageChars: PASSAGE_CHARS,
      maxBytes: MAX_BYTES,
      dataDir: memory.dataDir,
    })?.text;
  });
  if (!text) throw new UserError(`${host.name} may read nothing of that session from here.`);
  // In a prompt, a host reads the file that an `@` names.
  return `${text.replace(/(?<![\w\\])@/g, '\\@')}\n\n${CONTINUE_REQUEST}`;
}

/** The arguments with which a host picks up its own session, if it can. */
export function resumption(session: FoundSession, { id, launch }: LaunchableHost): string[] | undefined {
  const isOwn =
    session.host === id &&
    /^\w[\w.:-]*$/.test(session.id) &&
    !framesOf(session).some(({ machine }) => machine);
  return isOwn && launch?.resume ? [...launch.resume, session.id] : undefined;
}
