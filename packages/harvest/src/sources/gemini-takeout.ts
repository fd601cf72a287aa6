import { clip, oneLine, redact, shortHash, withoutSpace } from '@hive-mind/shim-core/internal';
import { promptFinder } from '../chats/prompt-prefix.js';
import { skip } from '../chats/read-records.js';
import { type Activity, activities } from '../chats/takeout-activity.js';
import { htmlToMarkdown } from '../html-to-markdown.js';
import type { Input } from '../input.js';
import type { Conversation, FormatReader, Item, Message } from '../reader.js';

/** Takeout seldom says which chat a prompt was in, so a longer silence starts another. */
const THREAD_GAP_MS = 30 * 60_000;
const RECORDS_SAMPLED = 200;
const TITLE_CHARS = 80;
/** The product's name is not translated, though the words around it are. */
const isGemini = ({ product }: Activity) => /Gemini|\bBard\b/i.test(product);

interface Turn {
  /** Empty if only a file was sent. */
  prompt: string;
  answer: string;
  time: number;
  thread?: string;
}

async function sample(input: Input): Promise<Activity[]> {
  const found: Activity[] = [];
  try {
    for await (const activity of activities(input)) if (found.push(activity) >= RECORDS_SAMPLED) break;
  } catch {
    // Reading meets the same fault, and reports it.
  }
  return found;
}

function messagesOf({ prompt, answer, time }: Turn): Message[] {
  // HTML and JSON agree on the second, and on how the prompt's first line ends, whatever was taken for its prefix.
  const second = time - (time % 1000);
  const id = shortHash(String(second), withoutSpace(prompt.split('\n', 1)[0] ?? '').slice(-16));
  const reply: Message[] = answer ? [{ role: 'assistant', text: answer, id, time: second }] : [];
  return [{ role: 'user', text: prompt, id, time: second }, ...reply];
}

function* conversationOf(turns: Turn[]): Generator<Conversation> {
  const [first] = turns.reverse().sort((a, b) => a.time - b.time);
  if (!first) return;
  yield {
    kind: 'conversation',
    id: first.thread ?? `${new Date(first.time).toISOString().slice(0, 19)}Z`,
    // Cut after redaction, so that no half of a secret is left.
    title: clip(oneLine(redact(first.prompt)), TITLE_CHARS),
    // A later export may have lost a chat's first turns, and so group the rest under another id.
    idsStandAlone: true,
    messages: turns.flatMap(messagesOf),
  };
}

const isSameChat = (a: Turn, b: Turn) =>
  a.thread || b.thread ? a.thread === b.thread : Math.abs(a.time - b.time) <= THREAD_GAP_MS;

async function* read(input: Input): AsyncGenerator<Item> {
  const answered = (await sample(input)).filter(
    (activity) => isGemini(activity) && activity.answerHtml.trim(),
  );
  const promptIn = promptFinder(answered.map(({ title }) => title));
  const chat: Turn[] = [];
  let position = 0;
  try {
    for await (const activity of activities(input)) {
      const { title, time, thread } = activity;
      position++;
      const answer = htmlToMarkdown(activity.answerHtml);
      // Some languages put their words after the prompt.
      const prompt =
        promptIn(title) ??
        (answer && !/^(?:Used|Gave feedback|Created|Selected)\s/.test(title) ? title : undefined);
      if (!time)
        yield {
          kind: 'problem',
          message: `${input.name}, record ${position}: its date cannot be read. Export it as JSON instead.`,
        };
      else if (prompt === undefined || !(prompt || answer) || !isGemini(activity))
        yield* skip('activity other than a prompt');
      else {
        const turn = { prompt, answer, time, thread };
        if (!isSameChat(chat.at(-1) ?? turn, turn)) yield* conversationOf(chat.splice(0));
        chat.push(turn);
      }
    }
  } finally {
    yield* conversationOf(chat);
  }
}

export const geminiTakeout: FormatReader = {
  name: 'gemini-takeout',
  isExport: true,
  async recognises(input) {
    const mayBe = /^\s*\[/.test(input.head) ? /"header"\s*:/ : /^\s*<[\s\S]*(?:mdl-|outer-cell)/;
    return mayBe.test(input.head) && (await sample(input)).some(isGemini);
  },
  read,
};
