import { scrub } from '@hive-mind/shim-core/internal';
import { documentOf, documentText, isProse, unclosedPrivateTag } from '../documents/document.js';
import { paragraphsOf } from '../documents/passages.js';
import type { FormatReader } from '../reader.js';

export const plainTextReader: FormatReader = {
  name: 'text',
  isFallback: true,
  isCandidate: (path) => /\.(?:txt|text|rst|adoc|org)$/i.test(path),
  recognises: isProse,
  async *read(input) {
    const text = await documentText(input);
    yield* unclosedPrivateTag(input, text);
    yield documentOf(input, [{ blocks: paragraphsOf(scrub(text)) }]);
  },
};
