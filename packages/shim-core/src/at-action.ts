// What a session is told at a tool call.
import { rmSync } from 'node:fs';
import { dataPath } from './data-dir.js';
import type { ActionRequest, Audience, EngineReply } from './engine-protocol.js';
import type { BeforeActionEvent, FailureEvent } from './hook-event-types.js';
import { audienceOf, type Session } from './injector.js';
import { fileSafe } from './logger.js';
import { writePrivateFile } from './private-files.js';
import { likelyTriggers } from './triggers.js';

/** A hook leaves `logs/<host>.<pid>.checking` while it works, so that one which its host gave up on can be told of. */
export const CHECKING_SUFFIX = '.checking';
/** An error is named at the start of the output, or at its end. */
const OUTPUT_CHARS_PER_END = 20_000;

async function askOnce(
  session: Session,
  agentId: string | undefined,
  request: (audience: Audience) => ActionRequest,
): Promise<EngineReply> {
  const state = session.journal.read();
  const agent = `${agentId ?? ''} `;
  const seen = state.toldAtAction.flatMap((told) => (told.startsWith(agent) ? told.slice(agent.length) : []));
  const reply = await session.ask(request(audienceOf(session, { ...state, seen })));
  if (!reply.injection) return reply;
  session.journal.record({ toldAtAction: reply.injection.items.map(({ id, rule = id }) => agent + rule) });
  return reply;
}

/** Gives the words with which to stop the action, if a rule does. */
export async function checkAction(
  session: Session,
  { command, files, agentId }: BeforeActionEvent,
): Promise<string | undefined> {
  const { dataDir, source, cwd } = session;
  const action = { command, files };
  if (likelyTriggers(dataDir, action, cwd).length === 0) return undefined;
  const mark = dataPath(dataDir, 'logs', `${fileSafe(source)}.${process.pid}${CHECKING_SUFFIX}`);
  writePrivateFile(mark, '');
  try {
    return (await askOnce(session, agentId, (audience) => ({ op: 'check-action', audience, action })))
      .injection?.text;
  } finally {
    rmSync(mark, { force: true });
  }
}

export function hintAtFailure(
  session: Session,
  { command, output, mayHavePassed, agentId }: FailureEvent,
): Promise<EngineReply> {
  const ends =
    output.length > 2 * OUTPUT_CHARS_PER_END
      ? `${output.slice(0, OUTPUT_CHARS_PER_END)}\n${output.slice(-OUTPUT_CHARS_PER_END)}`
      : output;
  return askOnce(session, agentId, (audience) => ({
    op: 'hint',
    audience,
    failure: { command, output: ends, mayHavePassed },
  }));
}
