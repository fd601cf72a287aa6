import { jsonLines } from '../../testing/host-session.js';
import type { Machine, Turn } from './machine.js';

const inSession = ({ cwd }: Machine, session: string) => ({
  conversation_id: session,
  cursor_version: '2.4.0',
  workspace_roots: [cwd],
});

/** Until its reply comes, what a turn has done waits in a file beside its session's journal. */
export function beginCursorTurn(machine: Machine, session: string, prompt: string): void {
  const fire = (script: string, fields: object) =>
    machine.hook('cursor', script, [
      { ...inSession(machine, session), generation_id: `${session}-1`, ...fields },
    ]);
  fire('before-submit-prompt', { hook_event_name: 'beforeSubmitPrompt', prompt });
  fire('observe', { hook_event_name: 'afterFileEdit', file_path: machine.box.path('shop/src/coupon.ts') });
}

/** Print mode fires no turn events, so the whole transcript is spooled when the session ends. */
export function printWithCursor(machine: Machine, session: string, { prompt, reply, env }: Turn): void {
  const said = (role: string, text: string) => ({ role, message: { content: [{ type: 'text', text }] } });
  const transcript_path = machine.box.write(
    `.cursor/projects/shop/agent-transcripts/${session}.jsonl`,
    jsonLines([said('user', prompt), said('assistant', reply)]),
  );
  const ended = { ...inSession(machine, session), hook_event_name: 'sessionEnd', transcript_path };
  machine.hook('cursor', 'session-end', [ended], env);
}
