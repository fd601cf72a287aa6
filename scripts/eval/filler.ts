import { sentences } from '@hive-mind/shim-core/internal';
import { pick, seededRandom, several } from '../bench/random.js';
import type { Conversation } from './conversations.js';

const MESSAGES_PER_SESSION = 16;
const SENTENCES = { user: 1, assistant: 4 };
const HOUR_MS = 3_600_000;

/** Later sessions made of other projects' sentences in a random order: real words, on no topic. */
export function filler(others: Conversation[], messages: number): Conversation[] {
  const random = seededRandom(1);
  const latest = Math.max(...others.map(({ startedAt }) => startedAt));
  const pool = others
    .flatMap((conversation) => conversation.messages)
    .flatMap(({ text }) => sentences(text).map(({ start, end }) => text.slice(start, end)));
  return Array.from({ length: pool.length && messages / MESSAGES_PER_SESSION }, (_, session) => ({
    startedAt: latest + session * HOUR_MS,
    messages: Array.from({ length: MESSAGES_PER_SESSION }, (_, index) => {
      const role = index % 2 === 0 ? 'user' : 'assistant';
      return {
        label: 'filler',
        role,
        text: `Next: ${several(SENTENCES[role], () => pick(random, pool)).join(' ')}`,
      };
    }),
  }));
}
