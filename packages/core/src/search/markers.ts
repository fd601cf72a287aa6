/** An index term that no text can produce. The frame asks a question, so the next one is probably its answer. */
export const ASKS = '¿';
