import { describeError, isRecord, type JsonObject } from '@hive-mind/shim-core/internal';
import type { Input } from '../input.js';
import { jsonRecords } from '../json-records.js';
import type { Conversation, Item, Message } from '../reader.js';

export const TOOL_NOISE = 'tool calls, their output and reasoning';
export const NO_TEXT = 'without text';

/** For an export that is a list of conversations. One that is broken costs only itself. */
export async function* readRecords(
  input: Input,
  itemsOf: (record: JsonObject) => Iterable<Item>,
): AsyncGenerator<Item> {
  let position = 0;
  for await (const record of jsonRecords(input)) {
    position++;
    try {
      if (!isRecord(record)) throw new Error('it is not an object');
      yield* itemsOf(record);
    } catch (error) {
      const reason = error instanceof Error ? error.message : describeError(error);
      yield { kind: 'problem', message: `${input.name}, conversation ${position}: ${reason}.` };
    }
  }
}

/** From the root down to `leaf`. A loop of parents ends where it closes. */
export function branchTo<Node>(leaf: Node | undefined, parentOf: (node: Node) => Node | undefined): Node[] {
  const branch = new Set<Node>();
  for (let node = leaf; node && !branch.has(node); node = parentOf(node)) branch.add(node);
  return [...branch].reverse();
}

export const skip = (reason: string, count = 1): Item[] =>
  count > 0 ? [{ kind: 'skipped', reason, count }] : [];

/** The branch that is showing, where each entry is a message or why it is left out. `total` counts every branch's. */
export function* branchItems(
  { time, ...about }: Pick<Conversation, 'id' | 'title'> & { time?: number },
  branch: (Message | string)[],
  total: number,
): Generator<Item> {
  const messages = branch.filter((message) => typeof message !== 'string');
  if (messages[0]) messages[0].time ??= time;
  yield { kind: 'conversation', ...about, messages };
  for (const reason of branch) if (typeof reason === 'string') yield* skip(reason);
  yield* skip('on an abandoned branch', total - branch.length);
}

/** For a source whose messages come mixed: the conversation under `key`, which is begun if need be. */
export function conversationIn(
  conversations: Map<string, Conversation>,
  about: Pick<Conversation, 'id' | 'project'>,
  key = about.id,
): Conversation {
  const conversation = conversations.get(key) ?? { kind: 'conversation', ...about, messages: [] };
  conversations.set(key, conversation);
  return conversation;
}
