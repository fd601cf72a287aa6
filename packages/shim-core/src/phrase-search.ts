const SLOTS = 8192;
/** A hook reads fewer texts than this, and would lose more by making the table than it gained. */
const TEXTS_BEFORE_TABLE = 100;

/** A slot stands for the last three characters, since any before those have been shifted out. */
const nextSlot = (slot: number, unit: number) => ((slot << 5) ^ unit) & (SLOTS - 1);

/** Of a phrase's first, middle and last three characters. A shorter one gets the slot that every text marks. */
function slotsOf(phrase: string) {
  const slot = (share: number) => {
    const start = Math.floor(share * (phrase.length - 3));
    return phrase.length < 3
      ? SLOTS
      : [0, 1, 2].map((at) => phrase.charCodeAt(start + at)).reduce(nextSlot, 0);
  };
  return { head: slot(0), middle: slot(0.5), tail: slot(1) };
}

type Search<Item> = (text: string) => Item[];

/** It marks each three characters of the text, and then searches only for the phrases that could be there. */
function byTable<Item>(items: Item[], phrasesOf: (item: Item) => string[]): Search<Item> {
  const entries = items.flatMap((item) =>
    phrasesOf(item).map((phrase) => ({ item, phrase, ...slotsOf(phrase) })),
  );
  const marks = new Uint8Array(SLOTS + 1);
  return (text) => {
    marks.fill(0)[SLOTS] = 1;
    for (let at = 0, slot = 0; at < text.length; at++) {
      slot = nextSlot(slot, text.charCodeAt(at));
      marks[slot] = 1;
    }
    const found: Item[] = [];
    for (const { item, phrase, head, middle, tail } of entries)
      if (marks[head] && marks[middle] && marks[tail] && found.at(-1) !== item && text.includes(phrase))
        found.push(item);
    return found;
  };
}

/** Gives the items, in order, of which a text holds a phrase. It is for hundreds of phrases that are seldom there. */
export function phraseSearch<Item>(items: Item[], phrasesOf: (item: Item) => string[]): Search<Item> {
  let texts = 0;
  let table: Search<Item> | undefined;
  return (text) => {
    if (++texts > TEXTS_BEFORE_TABLE) table ??= byTable(items, phrasesOf);
    return table?.(text) ?? items.filter((item) => phrasesOf(item).some((phrase) => text.includes(phrase)));
  };
}
