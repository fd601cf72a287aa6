import fc from 'fast-check';
import { marked } from 'marked';
import { expect, it } from 'vitest';
import { code, link, text } from '../src/wiki/markdown';

const PIECES =
  `\` \`\` \\ * ** _ __ [ ] ( ) ![ ]( [[ ]] < > <b> <img\\tsrc=x> </b> <!-- &amp; &#60; & # - + 1. 2) | ~~ == %% $ ^ :: = <% "
  https://e.example/a www.e.example a@e.example mailto: a b é 語 😀 --- : .`.split(/\s+/);
const stored = fc
  .array(fc.constantFrom(...PIECES, ' ', ' ', '\n', '\n\n', '\t', '\r', '\u001b', '\u202e'), {
    maxLength: 10,
  })
  .map((pieces) => pieces.join(''));

/** The kinds of token in a list item, and the text that a reader sees in it. */
function rendered(markdown) {
  const [kinds, seen] = [[], []];
  marked.walkTokens(marked.lexer(`- ${markdown} (end)`), (token) => {
    kinds.push(token.type);
    if (!token.tokens && token.text) seen.push(token.text);
  });
  return {
    kinds: kinds.slice(2).filter((kind) => !['text', 'escape', 'codespan'].includes(kind)),
    seen: seen.join(''),
  };
}
const letters = (words) => words.replace(/[\s`\p{Cc}\u202e]/gu, '');

it('shows stored text as it is, and lets none of it become a link, an image, HTML or a block', () => {
  fc.assert(
    fc.property(stored, fc.constantFrom(text, code), (words, show) => {
      const { kinds, seen } = rendered(show(words));
      expect([kinds, letters(seen)]).toEqual([[], `${letters(words)}(end)`]);
    }),
    { numRuns: 3000 },
  );
});

it('lets no title break out of its link', () => {
  fc.assert(
    fc.property(stored, (title) => {
      expect(rendered(link('markdown', 'shop', 'page', title)).kinds).toEqual(['link']);
    }),
    { numRuns: 500 },
  );
});

it("keeps Obsidian's own syntax, and its plugins', from acting", () => {
  expect(text('![[a]] #tag ==b== %%c%% $d$ e:: f ^g `= this.file` <% h %>')).toBe(
    '!\\[\\[a\\]\\] \\#tag \\=\\=b\\=\\= \\%\\%c\\%\\% \\$d\\$ e:\\: f \\^g = this.file \\<\\% h %\\>',
  );
  expect(link('obsidian', 'shop', 'page', 'a]]|b')).toBe('[a\\]\\]\\|b](page.md)');
});
