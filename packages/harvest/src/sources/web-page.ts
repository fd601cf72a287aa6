import { UserError } from '@hive-mind/core';
import { decode } from '@hive-mind/kit';
import { scrub } from '@hive-mind/shim-core/internal';
import declaredEncoding from 'html-encoding-sniffer';
import {
  documentOf,
  isHtml,
  MAX_TEXT_BYTES,
  servedCharset,
  unclosedPrivateTag,
} from '../documents/document.js';
import { download } from '../documents/download.js';
import { markdownSections } from '../documents/markdown-sections.js';
import { wholeBuffer } from '../input.js';
import type { FormatReader } from '../reader.js';

export const webPageReader: FormatReader = {
  name: 'url',
  isFallback: true,
  isCandidate: (path) => /\.html?$/i.test(path),
  fetch: download,
  recognises: isHtml,
  async *read(input) {
    const { mainArticle } = await import('../documents/article.js');
    const bytes = await wholeBuffer(input, MAX_TEXT_BYTES);
    const declared = declaredEncoding(bytes, {
      transportLayerEncodingLabel: servedCharset(input),
      defaultEncoding: 'UTF-8',
    });
    const article = mainArticle(input.name, decode(input.name, bytes, declared));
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
