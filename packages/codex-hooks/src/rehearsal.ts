import { REHEARSED_COMMANDS, type RehearsedTurn } from '@hive-mind/installer';
import type { JsonObject } from '@hive-mind/shim-core/internal';

export function rehearsedTranscript({
  sessionId,
  turnId,
  cwd,
  prompt,
  reply,
  ran = REHEARSED_COMMANDS,
}: RehearsedTurn): JsonObject[] {
  const payloads = [
    { type: 'task_started', turn_id: turnId },
    { type: 'user_message', message: prompt },
    ...ran.flatMap(({ id, command, code, output }) => [
      {
        type: 'function_call',
        call_id: id,
        name: 'exec_command',
        arguments: JSON.stringify({ cmd: command }),
      },
      { type: 'function_call_output', call_id: id, output: `Exit code: ${code}\nOutput:\n${output}` },
    ]),
    { type: 'agent_message', message: reply },
  ];
  return [
    { type: 'session_meta', payload: { id: sessionId, cwd } },
    ...payloads.map((payload) => ({ payload })),
  ];
}
