// Telling a password that is made of words from a sentence about a password.

/** Searches its lines as they are. Every hook loads this file, and few would use a set that was built for them. */
const wordSet = (...lines: string[]) => ({
  has: (word: string) => lines.some((line) => ` ${line} `.includes(` ${word} `)),
});

const FUNCTION_WORDS = wordSet(
  'a an the this that these those it its itself my your our their his her i we you they what which where when how why',
  'is are was were be been has have had do does must should can cannot could will would may not no never always',
  'in on at to of for from with without by via as into over under per and or but if so then than because since',
  'too now still also only just very all any some each same see use here there below above please',
  'der die das ein eine nicht zu im und le la les un une pas trop de dans el los en y o não em il di niet te не в',
);

/** What is said of a password, where the word's ending does not show it to be an adjective. */
const PREDICATES = wordSet(
  'wrong right empty blank missing valid invalid correct incorrect weak strong long longer short shorter set unset',
  'sent kept read shown hidden given known unknown written taken lost gone fine ok okay good bad safe secure insecure',
  'plain plaintext cleartext secret private public random unique different null new old simple easy hard case stale',
  'reset change match mismatch error field input hash bcrypt argon scrypt minimum min max present absent done',
  'falsch weg leer abgelaufen korrekt richtig sicher ungültig erforderlich geheim faux incorrecte obligatoire requis',
  'vide expiré invalide incorrecta correcta obligatoria inválida incorreta errada obrigatória sbagliata errata',
  'onjuist verplicht неверный неправильный истёк',
);
const ADJECTIVE = /^[a-z-]{3,}(?:[^e]ed|ing|ly|[ai]ble|ive|less|ous|ory|ional|ient|specific|only)$/;

/** What may follow `NAME=value` in a shell, and so is not the rest of a passphrase. */
const PROGRAMS = wordSet(
  'npm npx pnpm yarn bun node deno python pytest go cargo make docker psql mysql rails bundle java sh bash sudo',
  'git gh terraform kubectl helm aws restic borg',
);

const plain = (word: string) => word.toLowerCase().replace(/[.,;:!?*]+$/, '');

/** Nobody would say this word to give a password away. */
export function isProse(word: string): boolean {
  const text = plain(word);
  return FUNCTION_WORDS.has(text) || PREDICATES.has(text) || ADJECTIVE.test(text);
}

/** A label or an error for people to read, as in `"password": "Enter a password"`. */
export function isMessage(text: string): boolean {
  if (/^[^!-~]+$/.test(text)) return true;
  const words = text.split(' ');
  const isSentence = words.length > 1 && /^[A-Z][a-zà-ÿ]*$/.test(words[0] ?? '');
  return isSentence
    ? words.some(isProse)
    : words.length > 1 && /\b(?:is|not) (?:required|set|found)/.test(text);
}

/** Whether a clause ends here. In "the password is plaintext in the DB" it goes on, so the word is a description. */
export const endsClause = (after: string): boolean =>
  /^(?:[ \t]*(?:$|[\n,.;)}#|(—。，])| (?:and|but|so|if|for|now|btw|-) )/.test(after);

/** A first word with a digit in it is a whole password, and what follows is something else. */
const WORDS = /^[A-Za-z'À-ÿ-]{1,32}(?: [A-Za-z\dÀ-ÿ][\w!@$'À-ÿ-]{0,31}){1,24}/;
const readWords = (text: string) => WORDS.exec(text)?.[0] ?? '';
const isFunctionWord = (word: string) => FUNCTION_WORDS.has(word.toLowerCase());

/** The words of an unquoted passphrase that `text` starts with, or '' if they read as a sentence or a command. */
export function readPhrase(text: string): string {
  const words = readWords(text).split(' ');
  if (PROGRAMS.has(words[1] ?? '')) return '';
  const stop = words.findIndex(isFunctionWord);
  // A long list of words may hold one such as "above" by chance. A sentence has many.
  const isList = words.length >= 12 && words.filter(isFunctionWord).length <= words.length / 6;
  const taken = stop < 0 || isList ? words : words.slice(0, stop);
  // "Correct horse battery staple" starts as "correct again" does, but goes on for longer.
  const [first = ''] = taken;
  if (taken.length < (isProse(first) ? 4 : 2) || (ADJECTIVE.test(first) && !isList)) return '';
  const phrase = taken.join(' ');
  return endsClause(text.slice(phrase.length)) ? phrase : '';
}

/** The rest of a line that is nothing but words. In an env file, a shell would have needed quotes around it. */
export function readLine(text: string): string {
  const line = readWords(text);
  const [, second = ''] = line.split(' ');
  const isRemark =
    PROGRAMS.has(second) || /^(?:and|or|but|so|is|was|in|on|to|for|if|when|then|does)$/.test(second);
  return !isRemark && endsLine(text.slice(line.length)) ? line : '';
}

export const endsLine = (after: string): boolean => /^[ \t]*(?:\n|$| #)/.test(after);
