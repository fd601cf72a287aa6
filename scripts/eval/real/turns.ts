import type { TurnKey } from './labels.js';
import { asideOf, parseRecords, promptOf, replyOf, type TranscriptRecord } from './records.js';

export interface Session {
  id: string;
  host: 'claude-code' | 'codex';
  startedAt: string;
  records: TranscriptRecord[];
}

export interface Turn {
  key: TurnKey;
  /** What the host calls it. */
  id: string;
  session: Session;
  at: string;
  branch?: string;
  prompt: string;
  replies: string[];
  asides: string[];
  /** Its records are those from `start` up to, and without, `end`. */
  start: number;
  end: number;
}

/** Reads a transcript as if its author had worked in `cwd`. */
function readSession(transcript: string, cwd: string): Session {
  const theirs = /"cwd": ?"((?:[^"\\]|\\.)+)"/.exec(transcript)?.[1];
  const ours = JSON.stringify(cwd).slice(1, -1);
  const records = parseRecords(theirs ? transcript.replaceAll(theirs, () => ours) : transcript);
  const codexId = records[0]?.type === 'session_meta' ? records[0].payload?.id : undefined;
  // A resumed session opens with its parent's records, so the last id is its own.
  const id = codexId ?? records.flatMap(({ sessionId }) => sessionId || []).at(-1);
  if (!id) throw new Error('A transcript names no session.');
  const startedAt = records.find(promptOf)?.timestamp ?? '';
  return { id, host: codexId ? 'codex' : 'claude-code', startedAt, records };
}

function splitIntoTurns(name: string, session: Session): Turn[] {
  const turns: Turn[] = [];
  let branch: string | undefined;
  for (const [line, record] of session.records.entries()) {
    branch = record.gitBranch ?? record.payload?.git?.branch ?? branch;
    const current = turns.at(-1);
    const [prompt, reply, aside] = [promptOf(record), replyOf(record), asideOf(record)];
    if (prompt) {
      if (current) current.end = line;
      turns.push({
        key: `${name}.${turns.length + 1}`,
        id: record.promptId ?? record.uuid ?? `${session.id}-${line}`,
        session,
        at: record.timestamp ?? '',
        branch,
        prompt,
        replies: [],
        asides: [],
        start: line,
        end: session.records.length,
      });
    } else if (reply) current?.replies.push(reply);
    else if (aside) current?.asides.push(aside);
  }
  return turns;
}

/** Every turn of some named transcripts, oldest first. One that a resumed or forked session repeats is given once. */
export function readTurns(transcripts: [name: string, text: string][], cwd: string): Turn[] {
  const all = transcripts
    .flatMap(([name, text]) => splitIntoTurns(name, readSession(text, cwd)))
    .sort((a, b) => a.at.localeCompare(b.at));
  const distinct = new Map<string, Turn>();
  for (const turn of all) if (!distinct.has(turn.at + turn.prompt)) distinct.set(turn.at + turn.prompt, turn);
  return [...distinct.values()];
}
