import { suggestedTrigger } from '@hive-mind/actions';
import {
  editRule,
  giveVerdict,
  groundRemarks,
  judgeRules,
  listRules,
  type Memory,
  matchingPassage,
  type Rule,
  surveyGround,
  type Unsettled,
  verdictsIn,
} from '@hive-mind/core';
import { ask, count, localTime, tell } from '@hive-mind/kit';
import { clip, localDay, oneLine, PERSONAL, type Project } from '@hive-mind/shim-core/internal';
import { asFlags } from './triggers.js';

const SOURCE = 'cli';
const SHOWN_SOURCES = 3;

/** There is none if the user has had enough. */
type Outcome = 'accepted' | 'dismissed' | 'skipped' | undefined;

/** It asks again until it gets one of the letters that the question has in brackets. */
async function askForLetter(question: string): Promise<string> {
  const letter = ((await ask(question)) ?? 'q').charAt(0).toLowerCase();
  return question.includes(`[${letter}]`) ? letter : askForLetter(question);
}

const outcomeOf = (answer: string): Outcome =>
  answer === 'q' ? undefined : answer === 'y' ? 'accepted' : answer === 'n' ? 'dismissed' : 'skipped';

export function originOf({
  project,
  sessions,
  created_at,
  author,
  status,
  replaced_by,
  would_replace,
}: Rule): string {
  const when =
    sessions > 1 ? `${author === 'model' ? 'from' : 'typed in'} ${sessions} sessions` : localDay(created_at);
  return [
    author === 'model' && status !== 'active' && 'learned by a model',
    when,
    project === PERSONAL && 'personal',
    replaced_by && `replaced by ${replaced_by}`,
    would_replace && `would replace ${would_replace}`,
  ]
    .filter(Boolean)
    .join(', ');
}

async function reviewOne(memory: Memory, project: Project, rule: Rule): Promise<Outcome> {
  const sources = rule.sources.slice(0, SHOWN_SOURCES).flatMap((id) => memory.find(id)?.record ?? []);
  const quoted = sources.map(
    (record) =>
      `    ${localTime(record.created_at)}  ${record.host}  ${clip(matchingPassage(record, rule.quote ?? rule.text, 100), 110)}`,
  );
  tell(['', `  ${oneLine(rule.text)} (${originOf(rule)})`, ...quoted].join('\n'));
  const answer = await askForLetter('Make it a rule? [y]es, [e]dit first, [n]o, [s]kip, [q]uit:');
  if (answer === 'e') {
    const text = await ask('The rule:', rule.text);
    if (text) editRule(memory, project, rule.id, text, SOURCE);
    return text ? 'accepted' : 'skipped';
  }
  if (answer === 'y' || answer === 'n')
    judgeRules(memory, project, [rule.id], answer === 'y' ? 'active' : 'dismissed', SOURCE);
  const trigger = answer === 'y' && suggestedTrigger(rule.text);
  if (trigger) tell(`  To have it stop an agent too: rules trigger ${rule.id} ${asFlags(trigger)}`);
  return outcomeOf(answer);
}

async function reviewUnsettled(memory: Memory, { fact, mark }: Unsettled): Promise<Outcome> {
  tell(
    `\n  ${oneLine(fact.text)} (${localDay(fact.record.created_at)})\n    ${groundRemarks(fact.record, mark).join('; ')}`,
  );
  const answer = await askForLetter('Does it still hold? [y]es, [n]o, [s]kip, [q]uit:');
  if (answer === 'y' || answer === 'n')
    giveVerdict(memory, fact, answer === 'y' ? 'active' : 'dismissed', SOURCE);
  return outcomeOf(answer);
}

/** Asks about each suggestion of these projects in turn, and then about each fact whose ground has moved. Each answer is saved at once. */
export async function reviewRules(memory: Memory, projects: Project[]): Promise<Record<string, number>> {
  const counts = { accepted: 0, dismissed: 0, skipped: 0 };
  for (const project of projects) {
    const suggested = listRules(memory.viewsOf(project, { personal: false })).filter(
      ({ status }) => status === 'suggested',
    );
    if (suggested.length > 0) tell(`\n${project.key} has ${count(suggested.length, 'suggestion')}.`);
    for (const rule of suggested) {
      const outcome = await reviewOne(memory, project, rule);
      if (!outcome) return counts;
      counts[outcome]++;
    }
    const verdicts = verdictsIn(memory.viewsOf(project));
    for (const unsettled of surveyGround(memory, project)) {
      const judgedAt = Date.parse(verdicts.get(unsettled.fact.key)?.created_at ?? '');
      if (judgedAt >= (unsettled.mark.since ?? 0)) continue;
      const outcome = await reviewUnsettled(memory, unsettled);
      if (!outcome) return counts;
      counts[outcome]++;
    }
  }
  return counts;
}
