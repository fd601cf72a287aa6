// Takeout puts words before each prompt, in the account's language. They are what most answered records share.

const KNOWN = /^(?:Live Prompt|Prompted|Asked|Eingegebener Prompt:|Prompt\s?:|送信したメッセージ:)\s/;
/** Each with how many titles it takes to be sure that what opens them all is not the user's. */
const OPENINGS = [
  { pattern: /^[^\n:：]{1,40}(?::\s|：)/, sureFrom: 1 },
  { pattern: /^[^\n\u00a0]{1,40}\u00a0/, sureFrom: 1 },
  { pattern: /^(?:\S+\s){3}/, sureFrom: 10 },
  { pattern: /^(?:\S+\s){2}/, sureFrom: 10 },
  { pattern: /^\S+\s/, sureFrom: 2 },
];

const spaced = (text: string) => text.replace(/\s/g, ' ');

function sharedOpening(titles: string[]): string | undefined {
  for (const { pattern, sureFrom } of OPENINGS) {
    if (titles.length < sureFrom) continue;
    const openings = titles.map((title) => spaced(pattern.exec(title)?.[0] ?? ''));
    const isShared = (opening: string) =>
      openings.filter((other) => other === opening).length > 0.7 * titles.length;
    const shared = openings.find((opening) => opening && isShared(opening));
    if (shared) return shared;
  }
  return undefined;
}

/** Learns from the titles of some answered records, and gives a function that finds the prompt in a title. */
export function promptFinder(titles: string[]): (title: string) => string | undefined {
  const learnt = sharedOpening(titles.filter((title) => !KNOWN.test(title)));
  const isKnownLanguage = titles.filter((title) => KNOWN.test(title)).length > titles.length / 2;
  return (written) => {
    // A title with no prompt may have lost the space that ends its prefix.
    const title = `${written} `;
    const prefix = KNOWN.exec(title)?.[0] ?? (isKnownLanguage ? undefined : learnt);
    return prefix && spaced(title).startsWith(spaced(prefix)) ? title.slice(prefix.length).trim() : undefined;
  };
}
