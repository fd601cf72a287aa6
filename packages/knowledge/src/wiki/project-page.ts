import { isRule, pinnedRecords } from '@hive-mind/core';
import { count } from '@hive-mind/kit';
import type { EntityType } from '../graph/findings.js';
import { decisionLines, nameOf, quotation } from './lines.js';
import { code, section, text } from './markdown.js';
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

function listed(wiki: Wiki, wantsRules: boolean): string[] {
  const decisions = wiki.decisions.filter((decision) => isRule(decision) === wantsRules);
  const lines = decisions.slice(0, MAX_DECISIONS).flatMap((decision) => decisionLines(wiki, decision));
  const more = decisions.length - MAX_DECISIONS;
  return more > 0 ? [...lines, '', `\`recall\` finds the ${count(more, 'older one')}.`] : lines;
}

export function projectPage(wiki: Wiki): string[] {
  const pinned = pinnedRecords(wiki.views).map((record) => `- ${quotation(record, record.summary)}`);
  const subjects = groupsOf(wiki).map(({ heading, entities }) => {
    const names = entities.slice(0, MAIN_SUBJECTS).map((entity) => nameOf(wiki, entity));
    return `- ${heading}: ${names.join(', ')}`;
  });
  return [
    `# ${text(wiki.name)}`,
    `Quotations from the memory of ${code(wiki.key)}, newest first. Each ends with its date, host and memory id. See also the ${wiki.link('index', 'index')} and the ${wiki.link('health', 'health report')}.`,
    ...section('Main subjects', subjects),
    ...section('Pinned', pinned),
    ...section('Rules', listed(wiki, true)),
    ...section('Decisions in force', listed(wiki, false)),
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
