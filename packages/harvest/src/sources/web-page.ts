import { UserError } from '@hive-mind/core';
import { scrub } from '@hive-mind/shim-core/internal';
import { charsetIn, documentOf, documentText, isHtml, unclosedPrivateTag } from '../documents/document.js';
import { download } from '../documents/download.js';
import { markdownSections } from '../documents/markdown-sections.js';
import type { Reader } from '../reader.js';

export const webPageReader: Reader = {
  name: 'url',
  isFallback: true,
  isCandidate: (path) => /\.html?$/i.test(path),
  fetch: download,
  recognises: isHtml,
  async *read(input) {
    const { mainArticle } = await import('../documents/article.js');
    // As in a browser, a page that is not UTF-8 and names no encoding is Windows-1252.
    const charset = charsetIn(input.mediaType) ?? charsetIn(input.head) ?? 'windows-1252';
    const article = mainArticle(input.name, await documentText(input, charset));
    if (!article) {
      throw new UserError(
        `${input.name} has no article. If it needs a login or JavaScript, save it from a browser and import the file.`,
      );
    }
    yield* unclosedPrivateTag(input, article.markdown);
    const { title, sections } = markdownSections(article.markdown, article.title && scrub(article.title));
    yield documentOf(input, sections, title, article.time);
  },
};
