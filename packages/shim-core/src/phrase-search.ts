const SLOTS = 8192;
/** A longer text fills the table, and a hook would take longer to go through it than to search it. */
const MAX_TABLED_CHARS = 4096;

/** For each hash of three characters, the number of the latest text that held them. */
const lastHeldBy = new Uint32Array(SLOTS);
let texts = 0;

/** The characters before the last three have been shifted out. */
const nextSlot = (slot: number, unit: number) => ((slot << 5) ^ unit) & (SLOTS - 1);

/**
 * Gives `text.includes`, for a text that is asked about hundreds of phrases. Nearly all of those have three characters
 * in a row that it lacks, and need no search. One pattern for them all would take a hook too long to compile.
 */
export function phraseSearch(text: string): (phrase: string) => boolean {
  if (text.length > MAX_TABLED_CHARS) return (phrase) => text.includes(phrase);
  const own = ++texts;
  for (let at = 0, slot = 0; at < text.length; at++) {
    slot = nextSlot(slot, text.charCodeAt(at));
    lastHeldBy[slot] = own;
  }
  return (phrase) => {
    for (let at = 0, slot = 0; at < phrase.length; at++) {
      slot = nextSlot(slot, phrase.charCodeAt(at));
      // A later text's mark may hide this one's, so it rules nothing out.
      if (at >= 2 && (lastHeldBy[slot] as number) < own) return false;
    }
    return text.includes(phrase);
  };
}
