import { isRule, pinnedRecords, standInsOf } from '@hive-mind/core';
import { count } from '@hive-mind/kit';
import type { EntityType } from '../graph/findings.js';
import type { Decision } from './decisions.js';
import { DECISIONS_HEADING, decisionLines, nameOf, quotation, replacementLines } from './lines.js';
import { code, section, text } from './markdown.js';
import { sessionLines } from './sessions.js';
import { turnsOf, type Wiki } from './wiki.js';

const MAX_DECISIONS = 100;
const MAIN_SUBJECTS = 8;

const HEADINGS: Record<EntityType, string> = {
  service: 'Services',
  package: 'Packages',
  tool: 'Tools',
  technology: 'Technologies',
  person: 'People',
  organization: 'Organisations',
  project: 'Projects',
  concept: 'Concepts',
  location: 'Places',
  event: 'Events',
  file: 'Files',
  symbol: 'Symbols',
};

const groupsOf = ({ slugs }: Wiki) =>
  Object.entries(HEADINGS)
    .map(([type, heading]) => ({ heading, entities: [...slugs.keys()].filter((each) => each.type === type) }))
    .filter(({ entities }) => entities.length > 0);

function listed(wiki: Wiki, decisions: Decision[]): string[] {
  const lines = decisions.slice(0, MAX_DECISIONS).flatMap((decision) => decisionLines(wiki, decision));
  const more = decisions.length - MAX_DECISIONS;
  return more > 0 ? [...lines, '', `\`recall\` finds the ${count(more, 'older one')}.`] : lines;
}

/** Wording can mislead, so of a rule that the user has not confirmed we say only that it is briefed. */
function ruleLines(wiki: Wiki): string[] {
  const rules = wiki.settled.inForce.filter(isRule);
  const confirmed = rules.filter(({ isAccepted, record }) => isAccepted || !record.turn);
  const typed = rules.filter((rule) => !confirmed.includes(rule));
  const caution =
    'These were read from your prompts, and are briefed as rules. If one is none, `rules dismiss` takes it out.';
  return [
    ...listed(wiki, confirmed),
    ...(confirmed.length > 0 ? [''] : []),
    ...(typed.length > 0 ? [caution, '', ...listed(wiki, typed)] : []),
  ];
}

function pinLines({ views }: Wiki): string[] {
  const pins = pinnedRecords(views);
  const standIns = standInsOf(views, pins);
  return pins.flatMap((pin) => {
    const [standIn, line] = [standIns.get(pin), quotation(pin, pin.summary)];
    return standIn ? replacementLines(standIn, [line]) : `- ${line}`;
  });
}

export function projectPage(wiki: Wiki): string[] {
  const decisions = wiki.settled.inForce.filter((fact) => !isRule(fact));
  const subjects = groupsOf(wiki).map(({ heading, entities }) => {
    const names = entities.slice(0, MAIN_SUBJECTS).map((entity) => nameOf(wiki, entity));
    return `- ${heading}: ${names.join(', ')}`;
  });
  return [
    `# ${text(wiki.name)}`,
    `Quotations from the memory of ${code(wiki.key)}, newest first. Each ends with its date, host and memory id. See also the ${wiki.link('index', 'index')} and the ${wiki.link('health', 'health report')}.`,
    ...section('Main subjects', subjects),
    ...section('Pinned', pinLines(wiki)),
    ...section('Rules', ruleLines(wiki)),
    ...section(DECISIONS_HEADING, listed(wiki, decisions)),
    ...section('Latest sessions', sessionLines(wiki)),
  ];
}

export function indexPage(wiki: Wiki): string[] {
  return [
    `# Index of ${text(wiki.name)}`,
    `Start with ${wiki.link('project', wiki.name)}, for its rules and decisions. The ${wiki.link('health', 'health report')} says what may be missing.`,
    ...groupsOf(wiki).flatMap(({ heading, entities }) =>
      section(
        heading,
        entities.map((entity) => `- ${nameOf(wiki, entity)}, ${count(turnsOf(entity), 'turn')}`),
      ),
    ),
  ];
}
