// A transcript of 50 MB, whose last turn the end-of-turn hook has to read.
import { randomUUID } from 'node:crypto';
import { appendFileSync, statSync, truncateSync } from 'node:fs';
import { jsonLines } from '../testing/host-session.js';
import type { Sandbox } from '../testing/sandbox.js';

const TRANSCRIPT_BYTES = 50e6;
const PASSED = 'ok   a line that a "tool" printed, which the hook must read past\n'.repeat(50);
const FAILED = `${PASSED}TypeError: total is not a function\n`;

/** Tool calls in a turn. They make 36 KB and 550 KB: the median and the 95th percentile of real turns. */
export const TURN_LENGTHS = { usual: 5, long: 70 };

interface Turn {
  sessionId: string;
  turnId: string;
  cwd: string;
  prompt: string;
  reply: string;
}

interface Command {
  id: string;
  command: string;
  output: string;
  code: number;
}

const ran = (command: string, output = PASSED, code = 0): Command => ({
  id: randomUUID(),
  command,
  output,
  code,
});
const searches = (count: number) => Array.from({ length: count }, (_, at) => ran(`grep -rn total src/${at}`));
const mendAndCommit = (calls: number) => [
  ran('npm test', FAILED, 1),
  ...searches(calls - 3),
  ran('npm test'),
  ran('git commit -am "Mend the total"', '[main 1a2b3c4] Mend the total\n 1 file changed, 1 insertion(+)'),
];

function claudeCode(
  { sessionId, turnId, cwd, prompt, reply }: Turn,
  commands: Command[],
  leaf: string,
): object[] {
  const user = (content: unknown) => ({ promptId: turnId, type: 'user', message: { role: 'user', content } });
  const assistant = (block: object, stop_reason: string) => ({
    type: 'assistant',
    message: { id: randomUUID(), role: 'assistant', content: [block], stop_reason },
  });
  const records: { toolUseResult?: unknown; type: string }[] = [
    user(prompt),
    ...commands.flatMap(({ id, command, output, code }) => {
      const content = code ? `Exit code ${code}\n${output}` : output;
      return [
        assistant({ type: 'tool_use', id, name: 'Bash', input: { command } }, 'tool_use'),
        {
          ...user([{ tool_use_id: id, type: 'tool_result', content, is_error: code > 0 }]),
          toolUseResult: { stdout: output, stderr: '', interrupted: false },
        },
      ];
    }),
    assistant({ type: 'text', text: reply }, 'end_turn'),
  ];
  const uuidAt = (at: number) => (at === records.length - 1 ? `${turnId}-end` : `${turnId}-${at}`);
  return records.map(({ toolUseResult, ...record }, at) => ({
    parentUuid: at === 0 ? `${leaf}-end` : uuidAt(at - 1),
    isSidechain: false,
    ...record,
    uuid: uuidAt(at),
    timestamp: new Date().toISOString(),
    toolUseResult,
    sourceToolAssistantUUID: toolUseResult && uuidAt(at - 1),
    cwd,
    sessionId,
    version: '2.1.358',
  }));
}

function codex({ turnId: turn_id, prompt, reply }: Turn, commands: Command[]): object[] {
  const line = (type: string, payload: object) => ({ timestamp: new Date().toISOString(), type, payload });
  return [
    line('event_msg', { type: 'task_started', turn_id }),
    line('event_msg', { type: 'user_message', message: prompt }),
    ...commands.flatMap(({ id: call_id, command, output, code }) => [
      line('response_item', {
        type: 'function_call',
        name: 'exec_command',
        arguments: JSON.stringify({ cmd: command }),
        call_id,
      }),
      line('event_msg', {
        type: 'exec_command_end',
        call_id,
        command: ['bash', '-lc', command],
        aggregated_output: output,
        exit_code: code,
      }),
      line('response_item', {
        type: 'function_call_output',
        call_id,
        output: `Process exited with code ${code}\nOutput:\n${output}`,
      }),
    ]),
    line('event_msg', { type: 'agent_message', message: reply, phase: 'final_answer' }),
  ];
}

const WRITERS: Record<string, typeof claudeCode> = { 'claude-code': claudeCode, codex };

/** Gives a function that makes a turn the transcript's last, and gives its path. Only some hosts' hooks read one. */
export function longTranscript(box: Sandbox, host: string, cwd: string) {
  const write = WRITERS[host];
  if (!write) return undefined;
  const path = box.write(`${host}-transcript.jsonl`, '');
  let leaf = '';
  while (statSync(path).size < TRANSCRIPT_BYTES) {
    const turn = {
      sessionId: 'earlier',
      turnId: randomUUID(),
      cwd,
      prompt: 'Look again.',
      reply: 'Nothing.',
    };
    appendFileSync(path, jsonLines(write(turn, searches(TURN_LENGTHS.long), leaf)));
    leaf = turn.turnId;
  }
  const { size } = statSync(path);
  return (turn: Turn, calls: number): string => {
    truncateSync(path, size);
    appendFileSync(path, jsonLines(write(turn, mendAndCommit(calls), leaf)));
    return path;
  };
}
