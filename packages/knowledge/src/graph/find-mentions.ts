// Each rule would rather miss a name than invent one.
import type { MemoryRecord } from '@hive-mind/shim-core/internal';
import { type EntityType, entityId, graphText, type Mention } from './findings.js';
import { canonicalName, GIVEN_NAMES, knownProducts } from './known-names.js';

/** The rest of a longer message is usually a paste. */
const SCANNED_CHARS = 8000;
const MAX_EDITED_FILES = 20;

const EXTENSIONS = `tsx? jsx? [cm][jt]s jsonc? ya?ml toml ini cfg conf xml html s?css mdx? rst txt csv sql py ipynb rb erb
  rake go rs java kts? swift cs cpp hpp cc c h php exs? lua dart scala vue svelte sh ps1 tf tfvars hcl proto graphql
  prisma gradle gd tscn tres dts overlay lock`;
const anyWord = (list: string) => `(?:${list.trim().split(/\s+/).join('|')})`;

const NAME = String.raw`\p{Lu}\p{Ll}{1,20}`;
const FULL_NAME = String.raw`(${NAME}(?: ${NAME})?)(?![\p{L}\d_(-]|\.\w)`;
const ROLES = `colleague teammate coworker manager boss designer developer engineer analyst accountant lawyer tester
  reviewer maintainer contractor freelancer intern lead CTO CEO CFO PM`;
const TEAMS = 'finance legal marketing sales support security design ops QA HR accounting compliance';
const PACKAGE = String.raw`(?:@[a-z][\w.-]*/)?[a-z][\w-]*(?:\.[a-z]+)?`;

/** Code, pasted stack traces and addresses name much that the project does not own. */
const NOT_PROSE =
  /^[ \t]*(```|~~~)[\s\S]*?(?:^[ \t]*\1|$(?![\s\S]))|^[ \t]+(?:at |File ").*|\b[a-z]{2,10}:\/\/[^\s`]+/gm;
const NOT_OURS = /(?:^|\/)(?:node_modules|site-packages|\.git|\.venv)\/|^\/(?:tmp|usr|var|proc)\//;
/** A product, or a property of an object. */
const NOT_A_FILE =
  /^(?:[A-Z]\w*\.js|\w\.\w+|(?:res|req|response|self|this)\.\w+)$|^(?:node|next|nuxt|vue|react|express|three|d3)\.js\b/;
/** As in `README.md/CHANGELOG.md`, where the slash means "or". */
const TWO_FILES = new RegExp(String.raw`\w\.${anyWord(EXTENSIONS)}/`);

interface Rule {
  type: EntityType;
  /** Its first group is the name. */
  pattern: RegExp;
  accepts?(name: string): boolean;
}

const rule = (type: EntityType, source: string, accepts?: Rule['accepts']): Rule => ({
  type,
  pattern: new RegExp(source, 'dgu'),
  accepts,
});

const isNoProduct = (name: string) => !knownProducts().has(name);
const isPerson = (name: string) =>
  isNoProduct(name) &&
  !/^(?:\w+day|The|This|That|Some\w*|Any\w*|Every\w*|No\w+|People|Please|And|But)\b/.test(name);

function productRule(start: string, arePlainWords: boolean): Rule {
  const spellings = [...knownProducts()]
    .flatMap(([name, { isPlainWord }]) => (isPlainWord === arePlainWords ? name.replaceAll('.', '\\.') : []))
    // Neighbours share their first letters, which V8 matches once, and a name comes before its own prefix.
    .sort()
    .reverse();
  return rule('technology', String.raw`${start}(${spellings.join('|')})(?![\w/]|[.-]\w)`);
}

/** Where two rules claim the same text, the earlier wins. */
const buildRules = (): Rule[] => [
  productRule(String.raw`\b(?<![./@-])`, false),
  productRule('(?<=[a-z,] )', true),
  // In a prompt, `@` attaches the file whose path follows.
  rule(
    'file',
    String.raw`(?<![^\s\x60("'])(?:@(?=[\p{L}.]))?((?:[\p{L}\d_.@\[\]-]{1,80}/){0,12}[\p{L}\d_][\p{L}\d_.-]{0,80}\.${anyWord(EXTENSIONS)}|Dockerfile|Makefile|Gemfile|go\.mod)(?![\w(/-]|\.\w)`,
    (name) => !NOT_OURS.test(name) && !NOT_A_FILE.test(name) && !TWO_FILES.test(name),
  ),
  rule('package', String.raw`\x60(@[a-z][\w.-]*/[a-z][\w.-]*)\x60`),
  rule('package', String.raw`\x60(${PACKAGE})\x60 (?:package|library|crate|gem)\b`),
  rule('service', String.raw`\x60([a-z][a-z\d-]+)\x60 (?:micro)?service\b(?! account)`),
  rule(
    'service',
    String.raw`(?<![\w./-])((?!self-|per-|cross-|in-|multi-|of-)[a-z]{3,20}-(?:service|svc))(?![\w/-]|\.\w)`,
  ),
  // A call, a component, or an identifier whose shape no word has.
  rule('symbol', String.raw`\x60((?:[A-Za-z_]\w*(?:\.|::|#)){0,3}[A-Za-z_]\w{3,})\([^\x60\n]{0,80}\)\x60`),
  rule('symbol', String.raw`\x60<([A-Z][a-z]\w+) ?/?>\x60`),
  rule(
    'symbol',
    String.raw`\x60((?:[A-Z]\w*(?:\.|::|#)){0,3}[A-Za-z_]\w{3,})\x60`,
    (name) =>
      /[a-z][A-Z]|[A-Za-z]_[A-Za-z]|^[A-Z][a-z]+(?:$|::|#)/.test(name) && !/^(?:True|False|None)$/.test(name),
  ),
  rule('person', String.raw`(?<![\p{L}\d_./\x60-])(?=${anyWord(GIVEN_NAMES)}\b)${FULL_NAME}`),
  rule('person', String.raw`\b(?:[Oo]ur|[Mm]y) (?:\w+ )?${anyWord(ROLES)},? ${FULL_NAME}`, isPerson),
  rule('person', String.raw`(?<![\p{L}\d])${FULL_NAME} from ${anyWord(TEAMS)}\b`, isPerson),
];

const INSTALLS =
  /(?<=^|`|&& )(?:(?:npm|pnpm|yarn|bun) (?:install|add|i)|pip3? install|(?:uv|poetry|cargo|bundle) add|go get) ([^\n`&|;>#]+)/dgm;
/** The word after one of these is not a package. */
const TAKES_VALUE =
  /^(?:-[rcefFipCw]|--(?:filter|features|group|prefix|workspace|[\w-]*url|registry|requirement|path|git))$/;

function* installedPackages(text: string): Generator<[name: string, start: number]> {
  for (const match of text.matchAll(INSTALLS)) {
    let previous = '';
    for (const word of (match[1] as string).matchAll(/\S+/g)) {
      const name = /^(?:@[\w.-]+\/|[a-z]+\.[a-z]+\/[\w./-]+\/)?[a-z][\w-]+(?=$|[@=<~[])/.exec(word[0])?.[0];
      if (name && !TAKES_VALUE.test(previous)) yield [name, (match.indices?.[1]?.[0] ?? 0) + word.index];
      previous = word[0];
    }
  }
}

/** The same length as the message, with what is not prose blanked out. */
export const proseOf = (content: string): string =>
  content.slice(0, SCANNED_CHARS).replace(NOT_PROSE, (found) => '\n'.repeat(found.length));

let rules: Rule[] | undefined;

/** In the order of `graphText`. */
export function findMentions(record: MemoryRecord, prose: string): Mention[] {
  const mentions: Mention[] = [];
  const add = (guess: EntityType, name: string, start: number, manner: Mention['manner'] = 'said') => {
    const end = start + name.length;
    if (mentions.some((other) => other.start < end && start < other.end)) return;
    const type = guess === 'file' ? guess : (knownProducts().get(name)?.type ?? guess);
    mentions.push({ entity: entityId(type, canonicalName(name)), type, manner, start, end });
  };

  rules ??= buildRules();
  for (const { type, pattern, accepts = () => true } of rules) {
    for (const { 1: name = '', indices } of prose.matchAll(pattern))
      if (accepts(name)) add(type, name, indices?.[1]?.[0] ?? 0);
  }
  // Without its backticks, a command in a sentence has no end.
  for (const [name, start] of installedPackages(prose.replace(/^[^`\n]/gm, ' '))) add('package', name, start);

  let offset = record.content.length + 1;
  for (const [index, file] of (record.files ?? []).entries()) {
    if (index < MAX_EDITED_FILES && !NOT_OURS.test(file)) add('file', file, offset, 'edited');
    offset += file.length + 1;
  }
  for (const [name, start] of installedPackages(graphText(record).slice(offset)))
    add('package', name, offset + start);
  return mentions.sort((a, b) => a.start - b.start);
}
