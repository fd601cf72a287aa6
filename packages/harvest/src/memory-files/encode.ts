import { basename } from 'node:path';
import {
  type Place,
  type PrivateWords,
  type SealedFrame,
  scrub,
  sealFrame,
} from '@hive-mind/shim-core/internal';
import { placedPassages } from '../documents/document.js';
import { markdownSections } from '../documents/markdown-sections.js';
import type { MemoryPart } from './description.js';

export interface MemoryFile {
  host: string;
  path: string;
  /** The label `mirror_path`. */
  key: string;
  modifiedAt: number;
}

/** A model adds to its lists all the time, and what was forgotten is known by its paragraph. So each item is one. */
const itemsOf = (block: string) =>
  /^\s*(?:```|~~~)/.test(block) ? [block] : block.split(/\n(?=\s*(?:[-*+]|\d+[.)]) )/);

/** A part's passages, as its agent's words. */
export function encodePart(
  { host, path, key, modifiedAt }: MemoryFile,
  part: MemoryPart,
  { project, folder }: Place,
  hidden: PrivateWords,
): SealedFrame[] {
  // In this order, since masking a word such as "password" would hide a secret from redaction.
  const cleaned = (text: string) => hidden.mask(scrub(text));
  const { sections } = markdownSections(cleaned(part.text), part.title && cleaned(part.title));
  const labels = { mirror_of: cleaned(basename(path)), mirror_path: key };
  return placedPassages(sections.map(({ place, blocks }) => ({ place, blocks: blocks.flatMap(itemsOf) })))
    .map((passage) =>
      sealFrame(
        {
          content: passage.text,
          importance: 'normal',
          scope: '',
          source: host,
          metadata: {
            project: project.key,
            project_root: project.root,
            cwd: folder,
            timestamp_iso: new Date(part.time ?? modifiedAt).toISOString(),
            labels: { ...labels, ...passage.labels },
          },
        },
        { kind: 'passage', origin: 'harvest', author: 'agent' },
      ),
    )
    .filter(({ content }) => content);
}
