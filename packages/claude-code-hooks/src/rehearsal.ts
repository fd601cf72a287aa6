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
  const user = (content: unknown) => ({ type: 'user', promptId: turnId, message: { content } });
  const assistant = (block: JsonObject) => ({ type: 'assistant', message: { content: [block] } });
  const records = [
    user(prompt),
    ...ran.flatMap(({ id, command, code, output }) => [
      assistant({ type: 'tool_use', id, name: 'Bash', input: { command } }),
      user([
        {
          type: 'tool_result',
          tool_use_id: id,
          is_error: code > 0,
          content: code > 0 ? `Exit code ${code}\n${output}` : output,
        },
      ]),
    ]),
    assistant({ type: 'text', text: reply }),
  ];
  return records.map((record, at) => ({
    parentUuid: at > 0 ? String(at - 1) : null,
    ...record,
    uuid: String(at),
    sessionId,
    cwd,
  }));
}
