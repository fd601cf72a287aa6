import { type SealedFrame, textFingerprint, withoutBlocks } from '@hive-mind/shim-core/internal';
import type { Find } from './find.js';

/**
 * The find for a message that was `said` in these words. An earlier release may have missed its secret, and then knew it
 * by the unmasked text. Once it is forgotten, that text's hash is all that there is to know it by.
 */
export function historyFind(frame: SealedFrame, said: string, transcript: number, saidAfter?: number): Find {
  const isMasked = frame.metadata.match_by_text && frame.content !== said.trim();
  const unmasked = isMasked ? textFingerprint({ ...frame, content: withoutBlocks(said) }) : undefined;
  return { kind: 'history', frame, fingerprint: textFingerprint(frame), unmasked, transcript, saidAfter };
}
