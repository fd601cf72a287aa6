import fc from 'fast-check';
import { expect, it } from 'vitest';
import { phraseSearch } from '../src/phrase-search';

const text = fc.string({ unit: fc.constantFrom(...'ab :密码пé😀'), maxLength: 60 });

it('answers as `includes` does, even after other texts have been searched', () => {
  fc.assert(
    fc.property(text, text, text, text, (before, phrase, after, later) => {
      const whole = before + phrase + after;
      const holds = phraseSearch(whole);
      phraseSearch(later + phrase);
      expect([holds(phrase), holds(later)]).toEqual([true, whole.includes(later)]);
    }),
    { numRuns: 1000 },
  );
});
