// Holds a replay against its labels.
import { type Labels, sessionOf, type TurnKey } from './labels.js';
import type { Case } from './measures.js';
import type { Replay } from './replay.js';
import { quotesAny, type TracedLine, Tracer } from './tracer.js';
import type { Turn } from './turns.js';

const RECENT_SESSIONS = 3;

function outdatedMarks({ reversals }: Labels, subject: string, lines: TracedLine[]): Case[] {
  const reversed = reversals.flatMap(({ earlier }) => earlier);
  return lines
    .filter(({ isMarkedOutdated }) => isMarkedOutdated)
    .map((line) => ({
      measure: 'rightlyOutdated',
      value: quotesAny([line], reversed),
      subject,
      injected: line.text,
    }));
}

function* judgePrompts(labels: Labels, { prompts }: Replay, tracer: Tracer): Generator<Case> {
  const toldBySession = new Map<string, TracedLine[]>();
  for (const { key, text, briefing, injected } of prompts) {
    const lines = tracer.trace(injected);
    const told = [...(toldBySession.get(sessionOf(key)) ?? tracer.trace(briefing)), ...lines];
    toldBySession.set(sessionOf(key), told);
    const need = labels.needed[key];
    const welcome = need ? [...need.evidence, ...(need.related ?? [])] : labels.optional[key];
    const about = { subject: `${key} ${text}`, injected };

    yield { ...about, measure: 'bytes', value: Buffer.byteLength(injected) };
    if (!welcome) yield { ...about, measure: 'silent', value: injected === '' };
    if (injected)
      yield { ...about, measure: 'useful', value: quotesAny(lines, welcome ?? []), wanted: welcome };
    if (need)
      yield { ...about, measure: 'helped', value: quotesAny(told, need.evidence), wanted: need.evidence };
    yield* outdatedMarks(labels, about.subject, lines);
  }
}

function* judgeQuestions(labels: Labels, { questions }: Replay, tracer: Tracer): Generator<Case> {
  for (const { text, kind, evidence, injected } of questions) {
    const lines = tracer.trace(injected);
    const about = { subject: `(${kind}) ${text}`, wanted: evidence, injected };
    yield { ...about, measure: 'asked', value: quotesAny(lines, evidence) };

    const reversal = labels.reversals.find(({ later }) => later.some((key) => evidence.includes(key)));
    if (kind === 'reversed' && reversal) {
      const hasNews = quotesAny(lines, [...reversal.later, ...evidence]);
      yield { ...about, measure: 'staleAlone', value: quotesAny(lines, reversal.earlier) && !hasNews };
    }
    yield* outdatedMarks(labels, about.subject, lines);
  }
}

/** The turns of the last sessions in which an agent replied. */
function latestTurns(turns: Turn[], sessions: number): TurnKey[] {
  const answered = turns.filter(({ replies }) => replies.length > 0).map(({ key }) => sessionOf(key));
  const latest = [...new Set(answered.reverse())].slice(0, sessions);
  return turns.map(({ key }) => key).filter((key) => latest.includes(sessionOf(key)));
}

function* judgeBriefing(
  { rules, lasting }: Labels,
  { turns, briefing }: Replay,
  tracer: Tracer,
): Generator<Case> {
  const lines = tracer.trace(briefing);
  const ruleTurns = rules.flatMap((rule) => rule.turns);
  const worthTelling = [...lasting, ...ruleTurns, ...latestTurns(turns, RECENT_SESSIONS)];
  const rulesSection = briefing.split(/^## /m).filter((section) => section.startsWith('Standing rules'));
  const subject = 'The last briefing';

  for (const line of lines)
    yield {
      measure: 'briefingWorthTelling',
      value: quotesAny([line], worthTelling),
      subject,
      injected: line.text,
    };
  for (const line of tracer.trace(rulesSection.join('\n')))
    yield { measure: 'rulesReal', value: quotesAny([line], ruleTurns), subject, injected: line.text };
  for (const { says, turns: wanted } of rules)
    yield { measure: 'rulesBriefed', value: quotesAny(lines, wanted), subject: says, wanted, injected: '' };
  const wanted = latestTurns(turns, 1);
  yield {
    measure: 'latestWorkBriefed',
    value: quotesAny(lines, wanted),
    subject,
    wanted,
    injected: briefing,
  };
}

export function judge(labels: Labels, replay: Replay): Case[] {
  const tracer = new Tracer(replay.turns, replay.quoted);
  return [judgePrompts, judgeQuestions, judgeBriefing].flatMap((part) => [...part(labels, replay, tracer)]);
}
