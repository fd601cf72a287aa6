import { type PrivateWords, shortHash } from '@hive-mind/shim-core/internal';
import type { Conversation, Notes } from './reader.js';

/** Takes private words out of what a reader made of an agent's text. Masking that text itself would break its JSON. */
export function maskItem(item: Conversation | Notes, hidden: PrivateWords): Conversation | Notes {
  if (hidden.isEmpty) return item;
  const mask = (text: string) => hidden.maskRaw(text);
  const names = {
    // A mask would give two sessions one name.
    id: mask(item.id) === item.id ? item.id : shortHash(item.id),
    title: item.title && mask(item.title),
  };
  if (item.kind === 'notes') {
    const notes = item.notes.map(({ text, labels, ...note }) => ({
      ...note,
      text: mask(text),
      labels:
        labels && Object.fromEntries(Object.entries(labels).map(([name, value]) => [name, mask(value)])),
    }));
    return { ...item, ...names, notes };
  }
  // The encoder masks the messages, since it must first see their own private tags.
  return { ...item, ...names };
}
