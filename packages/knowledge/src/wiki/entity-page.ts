import { byTime, type Fact, isRule, type StandIn, search, standInsOf } from '@hive-mind/core';
import { count } from '@hive-mind/kit';
import { localDay } from '@hive-mind/shim-core/internal';
import type { Entity } from '../graph/entity.js';
import type { Relation } from '../graph/graph.js';
import { propertiesOf, savedFindings } from '../graph/saved-notes.js';
import { recordOf, sourcesAt } from '../graph/sources.js';
import {
  DECISIONS_HEADING,
  decisionLines,
  nameOf,
  quotation,
  replacementLines,
  subjectsOf,
} from './lines.js';
import { cite, code, section, text } from './markdown.js';
import { opening, type Statement, statementAt } from './statements.js';
import { turnsOf, type Wiki } from './wiki.js';

const MAX_DECISIONS = 10;
const MAX_STATEMENTS = 25;
const MAX_RELATIONS = 12;
const LATEST_SOURCES = 100;

/** How a relation reads from its source, and from its target. */
const WORDING: Record<string, [string, string]> = {
  defined_in: ['Defined in', 'Defines'],
  uses: ['Uses', 'Used by'],
  changed_with: ['Edited with', 'Edited with'],
  mentioned_with: ['Named with', 'Named with'],
};

/** A turn that edited a file without naming it is quoted by its opening. */
type Said = Statement & { isOpening?: true };

/** One for each turn. A reply says what is so, where its prompt only asks, so a prompt is the last resort. */
function statementsAbout(entity: Entity): Said[] {
  const byTurn = new Map<string, Said>();
  for (const [source, spans] of [...entity.sources].slice(-LATEST_SOURCES)) {
    const record = source.isSaved ? undefined : recordOf(source);
    if (!record) continue;
    const wasEdited = entity.type === 'file' && record.files?.includes(entity.name);
    const stated = statementAt(record, spans);
    const opened = !stated && wasEdited && opening(record);
    if (stated) byTurn.set(source.turn, stated);
    else if (opened) byTurn.set(source.turn, { ...opened, isOpening: true });
  }
  return [...byTurn.values()];
}

/** No rule finds a name that an agent chose, so it is searched for. */
function searchedFor(wiki: Wiki, { name }: Entity): Statement[] {
  return search(wiki.views, name, { limit: MAX_STATEMENTS }).flatMap((hit) => {
    const start = hit.content.toLowerCase().indexOf(name.toLowerCase());
    return start < 0 || savedFindings(hit) ? [] : (statementAt(hit, [{ start, end: start + 1 }]) ?? []);
  });
}

/** Newest first, each once, and without those that the page gives as facts, or that the user has reworded. */
function otherStatements(wiki: Wiki, entity: Entity, facts: Fact[]): Said[] {
  const ids = new Set([...entity.sources.keys()].map(({ id }) => id));
  const searched = entity.isSaved
    ? searchedFor(wiki, entity).filter(({ record }) => !ids.has(record.id))
    : [];
  const sayings = [...facts, ...wiki.settled.reworded].flatMap((fact) => fact.sayings);
  return [...statementsAbout(entity), ...searched]
    .filter(
      ({ record, start, end }) =>
        !sayings.some((each) => each.record.id === record.id && each.start < end && start < each.end),
    )
    .sort((a, b) => byTime(b.record, a.record))
    .filter(({ words }, at, all) => all.findIndex((other) => other.words === words) === at)
    .slice(0, MAX_STATEMENTS);
}

/** One sentence of a long prompt may give way while the rest stands. */
function standInsFor({ views }: Wiki, statements: Statement[]): Map<Statement, StandIn> {
  const standIns = standInsOf(
    views,
    statements.map(({ record }) => record),
  );
  return new Map(
    statements.flatMap((statement) => {
      const { record, start, end } = statement;
      const standIn = standIns.get(record);
      const at = record.turn ? (standIn?.oldStart ?? start) : start;
      return standIn && start <= at && at < end ? [[statement, standIn]] : [];
    }),
  );
}

function replacedLines(standIns: Map<Statement, StandIn>): string[] {
  const pairs = [...standIns];
  return [...new Map(pairs.map(([, standIn]) => [standIn.record.id, standIn])).values()].flatMap((standIn) =>
    replacementLines(
      standIn,
      pairs.flatMap(([{ record, words }, its]) =>
        its.record.id === standIn.record.id ? quotation(record, words) : [],
      ),
    ),
  );
}

function relationLine(wiki: Wiki, entity: Entity, { source, target, type, refs, isSaved }: Relation): string {
  const isOutgoing = source === entity;
  const other = nameOf(wiki, isOutgoing ? target : source);
  const wording = Object.hasOwn(WORDING, type) ? WORDING[type]?.[isOutgoing ? 0 : 1] : undefined;
  const saved = isOutgoing ? `${text(type)} ${other}` : `${other} ${text(type)} this`;
  const frames = sourcesAt(refs).slice(-3);
  const when = `${isSaved ? 'saved by an agent, ' : ''}${localDay(frames.at(-1)?.at ?? 0)}`;
  return `- ${wording ? `${wording} ${other}` : saved} (${[when, ...frames.map(({ id }) => code(id))].join(', ')})`;
}

function propertyLines({ graph }: Wiki, { sources, properties }: Entity): string[] {
  const notes = [...sources.keys()].flatMap(
    (source) => (source.isSaved && !graph.isReplaced(source.ref) && recordOf(source)) || [],
  );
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
  const decisions = wiki.settled.inForce
    .filter(({ record }) => ids.has(record.id))
    .filter((decision) => subjectsOf(wiki, decision).includes(entity))
    .slice(0, MAX_DECISIONS);
  const listed = (wantsRules: boolean) =>
    decisions
      .filter((fact) => isRule(fact) === wantsRules)
      .flatMap((fact) => decisionLines(wiki, fact, entity));

  const statements = otherStatements(
    wiki,
    entity,
    decisions.flatMap((fact) => [fact, ...fact.history]),
  );
  const standIns = standInsFor(wiki, statements);
  const current = (wantsOpening?: true) =>
    statements
      .filter((statement) => !standIns.has(statement) && statement.isOpening === wantsOpening)
      .map(({ record, words }) => `- ${quotation(record, words)}`);

  // To be named together once is chance.
  const relations = wiki.graph
    .relationsOf(entity)
    .filter(({ type, refs }) => type !== 'mentioned_with' || refs.length > 1);
  const days = [...new Set([sources[0], sources.at(-1)].map((source) => localDay(source?.at ?? 0)))];
  return [
    `# ${text(entity.name)}`,
    `The ${entity.type} comes up in ${count(turnsOf(entity), 'turn')} of ${wiki.link('project', wiki.name)}, ${days.length > 1 ? 'from' : 'on'} ${days.join(' to ')}.`,
    ...section('Properties', propertyLines(wiki, entity)),
    ...section('Briefed as rules', listed(true)),
    ...section(DECISIONS_HEADING, listed(false)),
    ...section('What was said, newest first', current()),
    ...section('Other turns that edited it', current(true)),
    ...section('Corrected or replaced', replacedLines(standIns)),
    ...section(
      'Related',
      relations.slice(0, MAX_RELATIONS).map((each) => relationLine(wiki, entity, each)),
    ),
  ];
}
