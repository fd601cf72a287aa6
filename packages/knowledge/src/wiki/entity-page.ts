import { byTime, search, standInsOf } from '@hive-mind/core';
import { count } from '@hive-mind/kit';
import type { MemoryRecord } from '@hive-mind/shim-core/internal';
import type { Entity } from '../graph/entity.js';
import type { Relation } from '../graph/graph.js';
import { propertiesOf, savedFindings } from '../graph/saved-notes.js';
import { recordOf, sourcesAt } from '../graph/sources.js';
import { decisionLines, nameOf, quotation, subjectsOf } from './lines.js';
import { cite, code, dayOf, section, text } from './markdown.js';
import { opening, statementAt } from './statements.js';
import { turnsOf, type Wiki } from './wiki.js';

const MAX_DECISIONS = 10;
const MAX_STATEMENTS = 25;
const MAX_RELATIONS = 12;
const LATEST_SOURCES = 100;

/** How a relation reads from its source, and from its target. */
const WORDING: Record<string, [string, string]> = {
  defined_in: ['Defined in', 'Defines'],
  uses: ['Uses', 'Used by'],
  replaces: ['Replaces', 'Replaced by'],
  chosen_over: ['Chosen over', 'Passed over for'],
  changed_with: ['Edited with', 'Edited with'],
  mentioned_with: ['Named with', 'Named with'],
};

/** A turn that edited a file without naming it is quoted by its opening. */
type Statement = [record: MemoryRecord, words: string, isOpening?: true];

/** One for each turn. A reply says what is so, where its prompt only asks, so a prompt is the last resort. */
function statementsAbout(entity: Entity): Statement[] {
  const byTurn = new Map<string, Statement>();
  for (const [source, spans] of [...entity.sources].slice(-LATEST_SOURCES)) {
    const record = source.isSaved ? undefined : recordOf(source);
    if (!record) continue;
    const wasEdited = entity.type === 'file' && record.files?.includes(entity.name);
    const words = statementAt(record, spans);
    if (words) byTurn.set(source.turn, [record, words]);
    else if (wasEdited) byTurn.set(source.turn, [record, opening(record), true]);
  }
  return [...byTurn.values()];
}

/** No rule finds a name that an agent chose, so it is searched for. */
function searchedFor(wiki: Wiki, { name }: Entity): Statement[] {
  return search(wiki.views, name, { limit: MAX_STATEMENTS }).flatMap((hit): Statement[] => {
    const start = hit.content.toLowerCase().indexOf(name.toLowerCase());
    const words = start < 0 || savedFindings(hit) ? undefined : statementAt(hit, [{ start, end: start + 1 }]);
    return words ? [[hit, words]] : [];
  });
}

function relationLine(wiki: Wiki, entity: Entity, { source, target, type, refs }: Relation): string {
  const isOutgoing = source === entity;
  const other = nameOf(wiki, isOutgoing ? target : source);
  const wording = Object.hasOwn(WORDING, type) ? WORDING[type]?.[isOutgoing ? 0 : 1] : undefined;
  const saved = isOutgoing ? `${text(type)} ${other}` : `${other} ${text(type)} this`;
  const frames = sourcesAt(refs)
    .slice(-3)
    .map(({ id }) => code(id));
  return `- ${wording ? `${wording} ${other}` : saved} (${frames.join(', ')})`;
}

function propertyLines({ sources, properties }: Entity): string[] {
  const notes = [...sources.keys()].flatMap((source) => (source.isSaved && recordOf(source)) || []);
  return Object.entries(properties).flatMap(([name, value]) => {
    const note = notes.findLast((each) => name in propertiesOf(each));
    return note
      ? `- ${text(`${name}: ${typeof value === 'string' ? value : JSON.stringify(value)}`)} ${cite(note)}`
      : [];
  });
}

export function entityPage(wiki: Wiki, entity: Entity): string[] {
  const sources = [...entity.sources.keys()];
  const ids = new Set(sources.map(({ id }) => id));
  const decisions = wiki.decisions
    .filter(({ record }) => ids.has(record.id))
    .filter((decision) => subjectsOf(wiki, decision).includes(entity))
    .slice(0, MAX_DECISIONS);
  const decisionsText = decisions.flatMap((decision) => decisionLines(wiki, decision, entity));

  const searched = entity.isSaved ? searchedFor(wiki, entity).filter(([{ id }]) => !ids.has(id)) : [];
  const statements = [...statementsAbout(entity), ...searched]
    .filter(([, words]) => !decisionsText.some((line) => line.includes(text(words))))
    .filter(([{ id }, , isOpening]) => !(isOpening && decisionsText.some((line) => line.includes(id))))
    .sort(([a], [b]) => byTime(b, a))
    .slice(0, MAX_STATEMENTS);
  const replacedBy = standInsOf(
    wiki.views,
    statements.map(([record]) => record),
  );
  const outdated = statements.flatMap(([record, words]) => {
    const later = replacedBy.get(record)?.record;
    return later
      ? `- ${quotation(record, words)} Replaced on ${dayOf(later.created_at)} by ${code(later.id)}.`
      : [];
  });
  const current = (wantsOpening?: true) =>
    statements
      .filter(([record, , isOpening]) => !replacedBy.has(record) && isOpening === wantsOpening)
      .map(([record, words]) => `- ${quotation(record, words)}`);

  // To be named together once is chance.
  const relations = wiki.graph
    .relationsOf(entity)
    .filter(({ type, refs }) => type !== 'mentioned_with' || refs.length > 1);
  const days = [...new Set([sources[0], sources.at(-1)].map((source) => dayOf(source?.at ?? 0)))];
  return [
    `# ${text(entity.name)}`,
    `The ${entity.type} comes up in ${count(turnsOf(entity), 'turn')} of ${wiki.link('project', wiki.name)}, ${days.length > 1 ? 'from' : 'on'} ${days.join(' to ')}.`,
    ...section('Properties', propertyLines(entity)),
    ...section('Decisions in force', decisionsText),
    ...section('What was said, newest first', current()),
    ...section('Other turns that edited it', current(true)),
    ...section('From turns that were later reversed', outdated),
    ...section(
      'Related',
      relations.slice(0, MAX_RELATIONS).map((each) => relationLine(wiki, entity, each)),
    ),
  ];
}
