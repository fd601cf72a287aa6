import { type Audience, type Injection, keyPassage, type MemoryRecord } from '@hive-mind/shim-core/internal';
import { type Fact, Facts, isLearned, isRule } from '../facts/read.js';
import { clauseThatAsks } from '../facts/requests.js';
import { standInsOf } from '../facts/stand-ins.js';
import { withMarks } from '../ground/marks.js';
import type { Memory, View } from '../memory.js';
import { byTime } from '../store/frames.js';
import { isOwnTurn, viewsFor } from './audience.js';
import { compose, type Quote, sizeOf } from './compose.js';
import { toldByProject } from './instructions.js';
import { learnedToBrief } from './learned-quotes.js';
import { awarenessNotes, identityNotes } from './named-notes.js';
import { pinnedRecords } from './pinned.js';
import { cardOf, quoteCard, recentSessions, type SessionRef } from './session-cards.js';

export const MAX_PINS = 20;
const MAX_RULES = 30;
const MAX_LEARNED_RULES = 20;
const AWARENESS_ITEMS = 5;
const CARDS = 3;
/** So many habits and decisions come before the second card, and as many again after it. */
const FIRST_FEW = 3;
const MAX_PASSAGE_CHARS = 300;
/** What a returning colleague would read. Only rules, and what the user asked to be told, take a briefing past it. */
const ENOUGH_BYTES = 3000;
/** With the headings and the footer. */
const FENCE_BYTES = 350;

const HEADINGS = {
  pins: 'Pinned',
  identity: 'About the user',
  awareness: 'Under way',
  rules: 'Standing rules and preferences',
  learned: 'How the user likes to work, as a model learned it',
  habits: 'Often asked for',
  decisions: 'Decisions and notes in force',
  stopped: 'Where work stopped',
  elsewhere: 'Recent work on other branches',
} as const;
const HEADING_ORDER: (string | undefined)[] = Object.values(HEADINGS);

const quoteWhole =
  (heading: string) =>
  (record: MemoryRecord): Quote => ({ record, heading, locate: () => 0 });

function quoteFact(heading: string, fact: Fact & { replaces?: string }): Quote {
  const { record, start, end, replaces } = fact;
  return {
    record,
    heading,
    replaces,
    locate: () => start,
    end,
    isAccepted: (isLearned(fact) && fact.isAccepted) || undefined,
  };
}

const quoteLearnedRule = (rule: Fact): Quote => ({
  ...quoteFact(HEADINGS.learned, rule),
  remark: rule.sessions > 1 ? `from ${rule.sessions} sessions` : undefined,
});

function quoteHabit(habit: Fact): Quote {
  const clause = clauseThatAsks(habit.text, habit.key);
  return {
    ...quoteFact(HEADINGS.habits, habit),
    remark: `asked for in ${habit.sessions} sessions`,
    clause: clause && { start: habit.start + clause.start, end: habit.start + clause.end },
  };
}

function quotePins(views: View[]): Quote[] {
  const pins = pinnedRecords(views);
  const standIns = standInsOf(views, pins);
  return pins.map((pin) => {
    const standIn = standIns.get(pin);
    // The rest of the prompt may be what it was pinned for, and the edit is among the rules.
    const { record = pin, start = keyPassage(pin.content, MAX_PASSAGE_CHARS).start } =
      (standIn?.edited ? undefined : standIn) ?? {};
    return {
      record,
      heading: HEADINGS.pins,
      replaces: record === pin ? undefined : pin.id,
      remark: standIn?.edited && `its rule is outdated, replaced by ${standIn.record.id}`,
      locate: () => start,
    };
  });
}

function quoteCards(views: View[], audience: Audience): Quote[][] {
  const { branch } = audience.project;
  const isElsewhere = (session: SessionRef) => Boolean(branch && session.branch && session.branch !== branch);
  const cards: Quote[][] = [];
  // Scripted sessions get the room that interactive ones leave.
  for (const scripted of [0, 1]) {
    if (cards.length === CARDS) break;
    const sessions = recentSessions(views, audience, scripted);
    // The last on this branch, and then the last of all.
    for (const session of new Set([
      ...sessions.filter((each) => each.branch === branch).slice(0, 1),
      ...sessions,
    ])) {
      if (cards.length === CARDS) break;
      const heading = isElsewhere(session) ? HEADINGS.elsewhere : HEADINGS.stopped;
      const card = quoteCard(cardOf(views, session), heading, cards.length === 0 ? 1 : 0.7);
      if (card.length > 0) cards.push(card);
    }
  }
  return cards;
}

/** What was saved or accepted outlasts what was said in passing, and that a choice among the agent's options. */
function rankOf({ record, isAccepted }: Fact): number {
  if (record.scripted) return 3;
  return record.kind === 'answer' ? 2 : Number(record.turn !== undefined && !isAccepted);
}

/**
 * What a briefing may hold, most important first. The first `essential` groups are told even past its usual size,
 * and so are the `learned` rules after them, as far as they fit.
 */
export function briefingGroups(
  views: View[],
  audience: Audience,
  decisionCount = 4 * FIRST_FEW,
): { groups: Quote[][]; essential: number; learned: number } {
  const facts = new Facts(views);
  const isTold = toldByProject(audience);
  const isNews = ({ record, text }: Fact) =>
    !isOwnTurn(audience, record.host, record.session_id, Date.parse(record.created_at)) &&
    !(record.labels?.mirror_of && record.host === audience.host) &&
    !isTold(text);
  const stated = [
    ...facts.rules(MAX_RULES),
    ...facts.latest(['note', 'decision'], decisionCount),
    ...facts.latest(['decision'], FIRST_FEW, 1),
  ];
  const inForce = facts.inForce(stated);
  const learned = learnedToBrief(facts, inForce.filter(isRule));
  const learnedRules = learned.rules.filter(isNews).slice(0, MAX_LEARNED_RULES);
  const turnsLearnedFrom = new Set(learned.decisions.map(({ record }) => record.turn));
  const held = [
    ...inForce.filter(
      (fact) => fact.kind !== 'decision' || fact.isAccepted || !turnsLearnedFrom.has(fact.record.turn),
    ),
    ...learned.decisions.filter(({ key }) => !inForce.some((fact) => fact.key === key)),
  ]
    .filter(isNews)
    .sort((a, b) => byTime(b.record, a.record));
  const covered = new Set(
    learnedRules.flatMap(({ sayings }) => sayings.flatMap(({ record }) => record.sources ?? [])),
  );
  const isCovered = ({ sayings }: Fact) =>
    2 * sayings.filter(({ record }) => covered.has(record.id)).length > sayings.length;
  const rules = held
    .filter(isRule)
    .slice(0, MAX_RULES)
    .map((fact) => [quoteFact(HEADINGS.rules, fact)]);
  const decisions = held
    .filter((fact) => !isRule(fact) && fact.kind !== 'learned summary')
    .sort((a, b) => rankOf(a) - rankOf(b))
    .filter(({ record }, at) => at < FIRST_FEW || record.kind !== 'answer')
    .map((fact) => [quoteFact(HEADINGS.decisions, fact)]);
  const habits = facts
    .habits(3 * FIRST_FEW)
    .filter((habit) => habit.status === 'suggested' && !isTold(habit.text) && !isCovered(habit))
    .map((habit) => [quoteHabit(habit)]);
  const [latest = [], second = [], third = []] = quoteCards(views, audience);

  const essential = [
    ...quotePins(views),
    ...identityNotes(views).reverse().map(quoteWhole(HEADINGS.identity)),
    ...awarenessNotes(views).slice(0, AWARENESS_ITEMS).map(quoteWhole(HEADINGS.awareness)),
  ].map((quote) => [quote]);
  essential.push(...rules, ...decisions.splice(0, 1), latest);
  const rest = [
    ...learnedRules.map((rule) => [quoteLearnedRule(rule)]),
    ...habits.splice(0, FIRST_FEW),
    ...decisions.splice(0, FIRST_FEW - 1),
    second,
    ...habits.splice(0, FIRST_FEW),
    ...decisions.splice(0, FIRST_FEW),
    third,
    ...decisions,
  ];
  return {
    groups: withoutRepeats([...essential, ...rest]),
    essential: essential.length,
    learned: learnedRules.length,
  };
}

/** A fact is told under the first heading that has it, and a card keeps the lines that add to those. */
function withoutRepeats(groups: Quote[][]): Quote[][] {
  const told: Quote[] = [];
  const isRepeat = (quote: Quote) =>
    told.some(
      ({ record, heading, locate }) =>
        record.id === quote.record.id && (heading === HEADINGS.pins || locate(0) === quote.locate(0)),
    );
  return groups.map((group) => {
    const fresh = group.filter((quote) => !isRepeat(quote));
    // A card may open with the very words of a habit, and does not say that they are one.
    told.push(
      ...fresh.filter(({ heading }) => heading !== HEADINGS.stopped && heading !== HEADINGS.elsewhere),
    );
    const [first] = fresh;
    if (first && first !== group[0] && !first.remark) first.remark = group[0]?.remark;
    return fresh;
  });
}

const sizeOfGroups = (groups: Quote[][]) => sizeOf(groups.flat(), MAX_PASSAGE_CHARS);

/** Each in turn that there is still room for. */
function fitting(groups: Quote[][], bytes: number): Quote[][] {
  let room = bytes;
  return groups.filter((group) => {
    const size = sizeOfGroups([group]);
    if (size > room) return false;
    room -= size;
    return true;
  });
}

export function brief(memory: Memory, audience: Audience, maxBytes: number): Injection | undefined {
  const { groups: plain, essential, learned } = briefingGroups(viewsFor(memory, audience), audience);
  const groups = withMarks(memory.dataDir, audience.project, plain);
  const layout = {
    order: (a: Quote, b: Quote) => HEADING_ORDER.indexOf(a.heading) - HEADING_ORDER.indexOf(b.heading),
    maxPassageChars: MAX_PASSAGE_CHARS,
    maxBytes,
    dataDir: memory.dataDir,
  };
  const first = groups.slice(0, essential);
  const used = FENCE_BYTES + sizeOfGroups(first);
  // Nothing is shortened for a learned rule, and it takes none of the usual room.
  const rules = fitting(groups.slice(essential, essential + learned), maxBytes - used);
  const limit = rules.length > 0 ? Math.min(ENOUGH_BYTES, maxBytes - sizeOfGroups(rules)) : ENOUGH_BYTES;
  const chosen = [...first, ...rules, ...fitting(groups.slice(essential + learned), limit - used)];
  // Chosen first and filtered after: a resumed session needs what is new, and not what came next.
  const unseen = chosen.map((group) => group.filter(({ record }) => !audience.seen.includes(record.id)));
  return compose({ ...layout, groups: unseen.filter((group) => group.length > 0) });
}
