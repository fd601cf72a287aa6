import { UserError } from '@hive-mind/core';
import { asRecord, asString, scrub } from '@hive-mind/shim-core/internal';
import { documentOf, unclosedPrivateTag } from '../documents/document.js';
import { paragraphsOf, type Section } from '../documents/passages.js';
import { type Input, wholeBuffer } from '../input.js';
import type { FormatReader } from '../reader.js';

const MAX_PDF_BYTES = 256 * 2 ** 20;
/** A noncharacter, so no page holds it. */
const PAGE_MARK = '\ufdd0';

const SOFT_HYPHEN = '\u00ad';
/** A hyphen that ends a line, and the rest of its word. A page that opens with a capital or a number opens with a header. */
const SPLIT_WORD = /(?<=[\p{L}\p{N}])([-\u2010\u00ad]) *\n(\ufdd0\d+\n(?=\p{Ll}))? *([\p{L}\p{N}]\S*) *\n?/gu;

async function extract(input: Input): Promise<{ pages: string[]; title?: string; time?: number }> {
  const content = new Uint8Array(await wholeBuffer(input, MAX_PDF_BYTES));
  // Later versions than the one pinned need Node 22.
  const { extractText, getDocumentProxy, getMeta } = await import('unpdf');
  try {
    // Its warnings would go to stdout.
    const pdf = await getDocumentProxy(content, { verbosity: 0 });
    try {
      const info = asRecord((await getMeta(pdf, { parseDates: true })).info);
      const date = [info.ModDate, info.CreationDate].find((value) => value instanceof Date);
      return {
        pages: (await extractText(pdf)).text,
        title: asString(info.Title)?.replace(/^untitled$/i, ''),
        time: date?.getTime(),
      };
    } finally {
      await pdf.loadingTask.destroy();
    }
  } catch (error) {
    throw new UserError(
      (error as Error).name === 'PasswordException'
        ? `${input.name} is an encrypted PDF. Save a copy without its password, and import that.`
        : `${input.name} is a damaged or cut-off PDF: ${(error as Error).message}`,
    );
  }
}

/** Nothing tells "authen-tication" from "read-only", so the hyphen stays. Search finds such a word whole, and by its parts. */
const withWholeWords = (text: string) =>
  text.replace(
    SPLIT_WORD,
    (_, hyphen: string, pageMark: string | undefined, rest: string) =>
      `${hyphen === SOFT_HYPHEN ? '' : '-'}${rest}\n${pageMark ?? ''}`,
  );

/** The pages are scrubbed as one text, since a key or a private block can run over the end of one. */
function sectionsOf(pages: string[], title: string | undefined): Section[] {
  const marked = pages.map((text, index) => `${PAGE_MARK}${index + 1}\n${text.replaceAll(PAGE_MARK, '')}`);
  return withWholeWords(scrub(marked.join('\n')))
    .split(PAGE_MARK)
    .slice(1)
    .map((page) => {
      const [number, ...lines] = page.split('\n');
      const place = title ? `${title} › Page ${number}` : `Page ${number}`;
      return { place, blocks: paragraphsOf(lines.join('\n')) };
    });
}

export const pdfReader: FormatReader = {
  name: 'pdf',
  isFallback: true,
  isCandidate: (path) => /\.pdf$/i.test(path),
  recognises: ({ head }) => /^\s*%PDF-\d/.test(head),
  async *read(input) {
    const { pages, title, time } = await extract(input);
    const count = pages.filter((text) => text.trim() === '').length;
    if (count === pages.length) {
      throw new UserError(
        `${input.name} is a scanned PDF: its pages hold no text. Run it through OCR, and import the result.`,
      );
    }
    if (count > 0) yield { kind: 'skipped', reason: 'scanned or blank PDF pages', count };
    yield* unclosedPrivateTag(input, pages.join('\n'));
    yield documentOf(input, sectionsOf(pages, title && scrub(title)), title, time);
  },
};
