import { scrub } from '@hive-mind/shim-core/internal';
import { Lexer } from 'marked';
import type { Section } from './passages.js';

const FRONT_MATTER = /^---\n((?:[\w-]+:.*\n)(?:.*\n)*?)---(?:\n|$)/;

/** Each section is named by the headings above it, under the document's title. */
export function markdownSections(
  markdown: string,
  knownTitle?: string,
): { title?: string; sections: Section[] } {
  const text = scrub(markdown);
  const [frontMatter = '', fields = ''] = FRONT_MATTER.exec(text) ?? [];
  const title = knownTitle ?? /^title: *(["']?)(.+)\1 *$/m.exec(fields)?.[2];
  // By depth, with holes where a level is skipped.
  const headings = [title];
  const place = () => [...new Set(headings.filter(Boolean))].join(' › ');
  const sections: Section[] = [{ place: place(), blocks: [] }];
  let firstHeading: string | undefined;

  for (const token of new Lexer().blockTokens(text.slice(frontMatter.length))) {
    if (token.type === 'heading') {
      keepBareHeading(sections.at(-1), headings, token.depth);
      headings.length = token.depth;
      headings.push(token.text);
      firstHeading ??= token.text;
      sections.push({ place: place(), blocks: [] });
    } else if (token.type !== 'space' && token.type !== 'hr') sections.at(-1)?.blocks.push(token.raw);
  }
  keepBareHeading(sections.at(-1), headings, 1);
  return { title: title ?? firstHeading, sections };
}

/** A heading with nothing under it, not even another, is all that its section says. */
function keepBareHeading(section: Section | undefined, headings: unknown[], nextDepth: number): void {
  if (!section?.place || section.blocks.length > 0 || nextDepth >= headings.length) return;
  section.blocks.push(section.place);
  section.place = undefined;
}
