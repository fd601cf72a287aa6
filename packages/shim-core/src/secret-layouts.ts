// The ways in which a value follows its name, in files, code and sentences.

import {
  assigned,
  directed,
  nearby,
  type Pair,
  passed,
  phraseIn,
  said,
  saidWithoutSpaces,
  stated,
} from './secret-pairs.js';

interface Layout {
  /** The text just after the name must hold one of these, so that few links are ever compiled. */
  marks: string[];
  /** Matches what stands between the name and the value. */
  link: string;
  /** Returns the secret, which may run on past the first word of the value. */
  judge: (pair: Pair) => string | false;
}

const { raw } = String;

/** A closing quote or bracket, Markdown's stars, the `[]` of a C array, or a remark such as "(staging)". */
const NAME_END = raw`(?:\\?["'\x60*\]]|\[\d{0,3}\]| \([\w ]{1,24}\)){0,3}`;
const TYPED_EQUALS = raw`(?:: ?&?[\w[\]]{1,16}|string) =`;
const OPERATOR = `[:?]=|[=-]>(?=[ "'])|<- |[=:：](?![=:])`;
const STRING_PREFIX = `(?:[bru@](?=["']))?`;

const XML_ATTRIBUTES = raw`(?: \w{1,16}="[^"\n]{0,128}"){0,3}`;
const OTHER_FIELDS = raw`(?:(?:type|description|sensitive|sync|secret) {0,16}[=:][^\n]{1,64}\n {0,16}){0,3}`;
const VALUE_FIELD = raw`["']?(?:\w{0,9}[Vv]alue|default)["']? {0,16}[:=] {0,8}|--value[ =]`;

const NEXT_ARGUMENT = raw`["'\]]{1,3}\)?(?:, ?|\.(?:fill|type|send_?[kK]eys)\()`;
const FALLBACK = raw`["'\])]{0,3} (?:\|\||\?\?|or) `;

const FEW_WORDS = raw`(?: [^\s.,;:=!?]{1,32}(?:\.\w{1,32}){0,3}){0,6}?`;
const IS =
  "(?:is|was|to|ist|lautet|est|c'est|es|é|è|är|jest|je|это|là|[-—–])(?: (?:now|still|just|set to|jetzt))?";
const FOR_WHAT = raw`(?:for|of|für|pour|para|de|для|от)(?: [^\s:]{1,32}){1,4}`;

const wholly = (pair: Pair) => phraseIn(pair) || stated(pair);
const inElement = (pair: Pair) => /<(?:\w+:|\w+ (?:name|key)=["'])?$/.test(pair.before) && wholly(pair);

/** Tried in order. The later ones say less about the value, and so ask more of its shape. */
export const LAYOUTS: Layout[] = [
  // `name = value` and `name: value`, as in env files, YAML, JSON, TOML, INI, HCL, headers, queries and code.
  {
    marks: ['=', ':', '：', '<-', '->'],
    link: raw`${NAME_END}[ \t]{0,40}(?:${TYPED_EQUALS}|${OPERATOR})\*{0,2}[ \t]{0,40}${STRING_PREFIX}`,
    judge: assigned,
  },
  // A YAML block, the text of an XML element, and an entry of a property list.
  { marks: [': |', ': >'], link: raw`: [|>][-+]?\n[ \t]{1,40}`, judge: wholly },
  {
    marks: ['</'],
    link: raw`["']?${XML_ATTRIBUTES}>\s{0,40}(?:<!\[CDATA\[)?(?=[^<\n]{1,512}\s{0,40}</)`,
    judge: inElement,
  },
  { marks: ['</key>'], link: raw`</key>\s{0,40}<string>`, judge: stated },
  // The name in one field and the value in the next, as in Kubernetes, .NET, Terraform and CloudFormation.
  {
    marks: ['alue', 'default'],
    link: raw`["']?[\s,{>]{1,40}${OTHER_FIELDS}(?:${VALUE_FIELD})`,
    judge: wholly,
  },
  // `define("NAME", "value")`, `setName("value")`, `env.NAME || "value"` and a shell's `${NAME:-value}`.
  { marks: ['"', "'"], link: raw`(?:${NEXT_ARGUMENT}|\(|${FALLBACK})(?=["'])`, judge: passed },
  { marks: [':-'], link: ':-', judge: stated },
  // `name value`, as in flags, `.netrc`, Dockerfiles, SQL and the files of servers.
  { marks: [' ', '\t'], link: raw`["']?[ \t]{1,40}(?![-=:])`, judge: directed },
  // "The password for the staging db is …", and the same in other languages.
  { marks: [' '], link: raw`${FEW_WORDS} ${IS}:?\s{1,4}|'s | ${FOR_WHAT}: `, judge: said },
  {
    marks: [...'是为為は는은改设'],
    link: '(?:[是为為は는은]|[改设][为成])[:：]? ?[「“]?',
    judge: saidWithoutSpaces,
  },
  // A table, a pasted value on the next line, or nothing but a space.
  { marks: [' ', '\t', '\n', '|'], link: raw`["'\x60]?[\s*|:=>]{1,48}`, judge: nearby },
];

const compiled = new Map<string, RegExp>();

/** The layout's link, if `text` starts with it. */
export function readLink({ link }: Layout, text: string): string | undefined {
  const pattern = compiled.get(link) ?? new RegExp(`^(?:${link})`);
  compiled.set(link, pattern);
  return pattern.exec(text)?.[0];
}
