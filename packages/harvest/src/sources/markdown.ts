import { documentOf, documentText, isProse, unclosedPrivateTag } from '../documents/document.js';
import { markdownSections } from '../documents/markdown-sections.js';
import type { FormatReader } from '../reader.js';

const HEADING = /^(?:#{1,6}[ \t]+\S|(?:={3,}|-{3,})\s*$|```)/m;

export const markdownReader: FormatReader = {
  name: 'markdown',
  isFallback: true,
  isCandidate: (path) => /\.(?:md|mdx|markdown)$/i.test(path),
  recognises: (input) => isProse(input) && HEADING.test(input.head),
  async *read(input) {
    const text = await documentText(input);
    yield* unclosedPrivateTag(input, text);
    const { title, sections } = markdownSections(text);
    yield documentOf(input, sections, title);
  },
};
