// The stemmer knows only English, and a few words do not tell their language. So a word that may be of another
// language is also indexed by its base: what is left without the letters that its script's endings are made of.
import { BASE } from './markers.js';

const READ_WORDS = 80;
const englishWords = new Set(
  'the is are we you it this that and of for with what how why not can does please'.split(' '),
);

/** German, Dutch, Spanish, Portuguese, French, Italian, Polish, Russian and Ukrainian, without accents. */
const FUNCTION_WORDS = `aber auch auf aus bei bitte das dass dem den der des die diese ein eine einen fur haben hat ich ist jetzt kann
  mit nach nicht noch oder sich sie sind und uns von warum welche wie wir wird zu zum zur een het niet voor como con cual del el
  ella esta este esto hay las los mas para pero por porque que una uno com dos nao uma voce avec ce cette dans est et je la le les
  mais nous pas pour pourquoi quel qui sur une vous che della di il perche sono czy dla jak jest nie sie был вот все вы да для
  его если еще же за зачем из или как какая какои какую мы на надо не нет но он от по пожалуиста почему так что это або але вже
  від ми при та це чи чому що як яка яку які в и с у я з і`;
const functionWords = new Set(FUNCTION_WORDS.replaceAll('\n', '').split(' ').filter(Boolean));

/** Each matches one letter at a time, so that every form of a word is cut at the same place. */
const LATIN = /^([a-zł]{4,}?)(?:[aeiouymnrsj]|(?<=o)w|g(?=o$)|c(?=h$)|(?<=[ay]c)h)*$/;
const CYRILLIC = /^([а-яєіґ]{3,}?)(?:[аеиоуыэюяєіьмх]|г(?=о$)|(?<=[оеі])в|(?<=[аеиуюяі])т|с(?=[яь]$))*$/;

/** It takes a word in lower case, without accents. */
export const isFunctionWord = (word: string): boolean => functionWords.has(word);

/** A few words with no grammar between them could be of any language. */
export function mayBeForeign(words: string[]): boolean {
  let lead = 0;
  for (const word of words.slice(0, READ_WORDS)) {
    const lower = word.toLowerCase();
    lead += englishWords.has(lower) ? 1 : functionWords.has(lower) ? -1 : 0;
  }
  return lead <= 0;
}

export function baseOf(word: string, isForeign: boolean): string | undefined {
  const isCyrillic = word >= 'Є' && word < 'Ԁ';
  if (!isForeign && !isCyrillic) return undefined;
  const lower = word.toLowerCase();
  const base = isFunctionWord(lower) ? undefined : (isCyrillic ? CYRILLIC : LATIN).exec(lower)?.[1];
  return base && base + BASE;
}
