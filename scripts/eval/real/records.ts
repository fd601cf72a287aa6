// What one line of a Claude Code or Codex transcript says. The labels count turns this way, so it must not follow
// harvest's readers, which are part of what is measured.

type Content = string | { type?: string; text?: string }[];

export interface TranscriptRecord {
  type: string;
  subtype?: string;
  operation?: string;
  timestamp?: string;
  uuid?: string;
  sessionId?: string;
  promptId?: string;
  gitBranch?: string;
  isMeta?: boolean;
  isSidechain?: boolean;
  isCompactSummary?: boolean;
  content?: Content;
  message?: { content?: Content };
  toolUseResult?: string | { plan?: string; answers?: Record<string, string> };
  payload?: { type?: string; id?: string; message?: string; git?: { branch?: string } };
}

/** The host answers these itself, and runs no prompt hook. */
const BUILT_IN_COMMANDS =
  'clear compact config context effort exit fast login mcp model plugin rename resume status usage'
    .split(' ')
    .map((name) => `/${name}`);
const HOST_WRITTEN_OPENINGS = [
  '<local-command',
  '<bash-',
  '<task-notification',
  '<teammate-message',
  '[Request interrupted',
  'This session is being continued',
];

export function parseRecords(transcript: string): TranscriptRecord[] {
  return transcript.split('\n').flatMap((line) => {
    try {
      const record = JSON.parse(line);
      return record.type ? [record] : [];
    } catch {
      // Redaction has broken some lines of the published transcripts.
      return [];
    }
  });
}

function plainText(content: Content | undefined): string {
  return typeof content === 'string' ? content : (content ?? []).flatMap(({ text }) => text || []).join('\n');
}

const codexEvent = ({ type, payload }: TranscriptRecord, name: string) =>
  type === 'event_msg' && payload?.type === name ? payload.message : undefined;

/** The text that the host would hand to its prompt hook. */
export function promptOf(record: TranscriptRecord): string | undefined {
  if (record.type !== 'user') return codexEvent(record, 'user_message');
  const content = record.message?.content;
  const isToolResult = Array.isArray(content) && content.some(({ type }) => type === 'tool_result');
  if (isToolResult || record.isMeta || record.isSidechain || record.isCompactSummary) return undefined;

  const text = plainText(content).trim();
  const command = /<command-name>(.*?)<\/command-name>/.exec(text)?.[1];
  if (!command) return HOST_WRITTEN_OPENINGS.some((opening) => text.startsWith(opening)) ? undefined : text;
  const args = /<command-args>(.*?)<\/command-args>/s.exec(text)?.[1] ?? '';
  return BUILT_IN_COMMANDS.includes(command) ? undefined : `${command} ${args}`.trim();
}

export function replyOf(record: TranscriptRecord): string | undefined {
  if (record.type !== 'assistant') return codexEvent(record, 'agent_message');
  return record.isSidechain ? undefined : plainText(record.message?.content);
}

/** A recap, a queued prompt, the words of a refusal, a plan, or answers to the agent's questions. */
export function asideOf(record: TranscriptRecord): string | undefined {
  const { toolUseResult: result } = record;
  if (record.subtype === 'away_summary') return `Recap: ${plainText(record.content)}`;
  if (record.type === 'queue-operation' && record.operation === 'enqueue') return plainText(record.content);
  if (record.isCompactSummary) return plainText(record.message?.content);
  if (typeof result === 'string') return result.split('the user said:\n')[1];
  const answers = Object.entries(result?.answers ?? {});
  return result?.plan || answers.map(([asked, answer]) => `Asked: ${asked} Answered: ${answer}`).join('\n');
}
