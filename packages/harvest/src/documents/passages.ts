import { characterBoundary, sentences } from '@hive-mind/shim-core/internal';

/** A few of these fit in what a prompt is given. */
export const MAX_PASSAGE_CHARS = 1500;

/** A part of a document that has a name: the text under a heading, or a page. */
export interface Section {
  /** "Deploying › Rollback", or "Page 3". Every passage of the section opens with it. */
  place?: string;
  /** Paragraphs, lists and code blocks, already scrubbed: a secret that was cut in two would not be recognised. */
  blocks: string[];
}

export const paragraphsOf = (text: string): string[] => text.split(/\n\s*\n/);

/** Cuts at the last line, sentence or word that ends in the second half of a passage. */
function* pieces(block: string): Generator<string> {
  let start = 0;
  while (block.length - start > MAX_PASSAGE_CHARS) {
    const window = block.slice(start, characterBoundary(block, start + MAX_PASSAGE_CHARS));
    const ends = [window.lastIndexOf('\n'), sentences(window).at(-2)?.end ?? 0, window.lastIndexOf(' ')];
    const length = ends.find((end) => end > MAX_PASSAGE_CHARS / 2) ?? window.length;
    yield window.slice(0, length);
    start += length;
  }
  yield block.slice(start);
}

/** As many whole blocks to a passage as fit. */
export function passagesOf(blocks: string[]): string[] {
  const passages: string[] = [];
  for (const piece of blocks.flatMap((block) => [...pieces(block)])) {
    const text = piece.replace(/^\n+/, '').trimEnd();
    if (!text) continue;
    const fits = (passages.at(-1)?.length ?? MAX_PASSAGE_CHARS) + text.length < MAX_PASSAGE_CHARS;
    passages.push(fits ? `${passages.pop()}\n\n${text}` : text);
  }
  return passages;
}
