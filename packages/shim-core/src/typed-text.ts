// Within a prompt, tells what the user typed from what they pasted or quoted. When in doubt, it was pasted.
import { type Span, sentences } from './text.js';

const LOG_LEVEL = '(?:\\w*error|warn(?:ing)?|info|debug|fatal|hint)';
/** What a program puts before a level ends in a digit or a sign, as `17`, `api |` and `a.ts(3,4):` do. */
const LOG_PREFIX = '(?:(?:\\S+ )?\\S*[^a-z\\s,.]|npm|gyp|uncaught|(?:\\S+ )?(?:fatal|parse))';
/** A level in capitals counts after plain words too, unless they open an order. */
const LOUD_LOG_LINE =
  /^(?!(?:[Aa]lways|[Nn]ever|[Dd]on['’]t|[Dd]o not|[Pp]lease) )(?:\S+ ){1,2}(?:ERROR|WARN(?:ING)?|INFO|DEBUG|FATAL) /m;
/** A line that a person does not type into a prompt: that of a document, a mail, a log, a diff or a review. */
const FOREIGN_LINE = new RegExp(
  [
    '^(?:#{1,6} |\\||-{3,}|={3,}|@@ |diff --git|<\\w[^>\\n]*>|[{$❯⏺●⎿│]|//|/\\*|\\[(?!private\\])[^\\]\\n]{2,40}\\]|\\*\\*[^*\\n]+\\*\\*:?$)',
    '^(?:From|To|Cc|Subject|Sent|Date|Re|Fwd|Author|Reviewer|Nit|Suggestion|Traceback|Title)\\b ?[:(]',
    '^(?:(?:Hi|Hello|Hey|Dear)(?: \\w+){0,2},$|(?:Hi|Hello|Hey|Dear) (?:team|all|everyone|folks)\\b|On .{6,80} wrote:)',
    '^\\S*\\d{4}-\\d\\d-\\d\\d[T ]\\d\\d:|^\\S{0,12} ?\\d\\d:\\d\\d:\\d\\d',
    // After plain words, as in "Always add error handling", a level needs its colon or bracket.
    `^(?:\\S+ ){0,2}${LOG_LEVEL}[:\\]]|^(?:${LOG_PREFIX} )?${LOG_LEVEL} `,
    '^\\S+\\.\\w+:\\d+|^In `?\\S+[./]\\S+ (?:around |at )?lines? \\d|^@?\\S+ (?:commented|wrote|said|says)\\b',
    '^npm ERR!|^(?:\\w+ )?plan$|^\\w+,\\n\\n',
  ].join('|'),
  'im',
);
/** Words before a colon that make what follows someone else's. */
const HANDS_OVER =
  /\b(?:this|these|following|below|here|says?|said|wrote|writes|sent|from|got|get|summar\w+|translate|explain|review\w*|proofread|rewrite|feedback|comments?|posts?|articles?|e?-?mails?|messages?|logs?|errors?|output|plan|issue|ticket|docs?|readme|text|notes|dies\w*|folgend\w*|est[aeo]|siguiente|seguinte|ce|cet|cette|suivant\w*)\b|это|следующ|以下|下面|这[篇段个封]|次の|この|다음|아래/i;
/** Unless they announce the user's own rule. */
const ANNOUNCES_RULE =
  /(?:\brules?|\bremember(?: this)?|from now on|from here on|(?:in|for) this (?:repo\w*|project|codebase))\W*$/i;
/** A last line that asks about all that stands above it. */
const LOOKS_UP =
  /^(?:please |can you |could you )?(?:summari[sz]e|translate|proofread|rewrite|explain|review|reply to|thoughts|what do you (?:think|make)|is (?:this|that)|do you agree)\b|\babove\b/i;
/** An opening that asks for something to be done with the text after it, even on the same line. */
const WORKS_ON_TEXT =
  /^(?:please |(?:can|could) you )?(?:(?:summari[sz]e|translate|proofread) (?:this|these|the following)\b|tl;?dr\b)/i;
/** An opening line that presents the lines below it. */
const PRESENTS =
  /^here(?:['’]s| is| are) |\b(?:this|these|following) (?:\w+ )?(?:posts?|articles?|e?-?mails?|comments?|feedback|thread)\W*$/i;
const QUOTED =
  /```[\s\S]*?(?:```|$)|^ *>.*|^(?: {4}|\t).*|(?<![@\w)])"[^"]{20,}"|“[^”]{20,}”|«[^»]{20,}»|「[^」]{12,}」|(?<=\s|^)'[^'\n]{20,}'(?!\w)/gm;
const COLON = /:(?=\s)|：/g;

/** Where the user's own opening ends. Nothing tells where a paste ends, so all that follows one counts as pasted. */
function endOfTyped(text: string, all: Span[]): number {
  const last = all.at(-1);
  if (last && last.start > 0 && text[last.start - 1] === '\n' && LOOKS_UP.test(text.slice(last.start)))
    return 0;
  const foreign = Math.min(
    ...[FOREIGN_LINE, LOUD_LOG_LINE].map((line) => line.exec(text)?.index ?? text.length),
  );
  for (const { index } of text.slice(0, foreign).matchAll(COLON)) {
    const before = text.slice(all.findLast(({ start }) => start <= index)?.start, index);
    if (HANDS_OVER.test(before) && !ANNOUNCES_RULE.test(before)) return index;
  }
  const [first, second] = all;
  if (!first || !second) return foreign;
  const opening = text.slice(0, first.end);
  const isOwnLine = text.slice(first.end, second.start).includes('\n');
  const isHandedOver =
    WORKS_ON_TEXT.test(opening) ||
    (isOwnLine && (LOOKS_UP.test(opening) || (PRESENTS.test(opening) && !/\brules?\b/i.test(opening))));
  return isHandedOver ? first.end : foreign;
}

/** The sentences that the user typed. One that holds a quotation is cut short there. */
export function typedSentences(prompt: string): Span[] {
  const text = prompt.replace(QUOTED, (quoted) => '\n'.repeat(quoted.length));
  const all = sentences(text);
  const limit = endOfTyped(text, all);
  return all
    .filter(({ start }) => start < limit)
    .map(({ start, end }) => ({ start, end: Math.min(end, limit) }));
}
