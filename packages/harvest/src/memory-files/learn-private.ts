import type { PrivateWords } from '@hive-mind/shim-core/internal';
import type { HistorySource } from '../history-source.js';
import { learnPrivateWords } from '../turn-draft.js';

/** The same history, whose private words are learned as it is read. Its model heard them, and may have noted them. */
export function learningPrivateWords(source: HistorySource, words: PrivateWords): HistorySource {
  return {
    ...source,
    *read(path, options) {
      // A turn that is still running is not imported, but it can have written a memory already.
      if (!options.isIdle) {
        const whole = { modifiedAt: options.modifiedAt, isIdle: true, seen: new Set<string>() };
        for (const event of source.read(path, whole)) learnPrivateWords(words, event);
      }
      for (const event of source.read(path, options)) {
        learnPrivateWords(words, event);
        yield event;
      }
    },
  };
}
