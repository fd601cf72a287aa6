import fc from 'fast-check';
import { expect, it } from 'vitest';
import { phraseSearch } from '../src/phrase-search';

const words = (maxLength) => fc.string({ unit: fc.constantFrom(...'ab 密é😀'), maxLength });
const lists = fc.array(fc.array(words(5), { maxLength: 3 }), { minLength: 8 });

it('finds what `includes` does, at the first text and at the three hundredth', () => {
  fc.assert(
    fc.property(lists, fc.array(words(40), { minLength: 300, maxLength: 300 }), (items, texts) => {
      const search = phraseSearch(items, (phrases) => phrases);
      expect(texts.map(search)).toEqual(
        texts.map((text) => items.filter((phrases) => phrases.some((phrase) => text.includes(phrase)))),
      );
    }),
    { numRuns: 30 },
  );
});
