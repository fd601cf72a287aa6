// No text can produce these in a term.

/** The frame asks a question, so the next one is probably its answer. */
export const ASKS = '¿';

/** It follows a word's base, which then matches only other bases. */
export const BASE = '¬';

/** A model learned the frame, and it may be recalled. */
export const LEARNED = '¤';
