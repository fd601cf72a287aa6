/** Prose has about four bytes to a token, and code fewer. Counting bytes makes it hold for other scripts too. */
const BYTES_PER_TOKEN = 3.5;

export const tokensIn = (text: string): number => Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);

/** The longest start of a list that fits. */
export function withinTokens<Item>(items: Item[], most: number, textOf: (item: Item) => string): Item[] {
  let room = most;
  return items.filter((item) => {
    room -= tokensIn(textOf(item));
    return room >= 0;
  });
}
