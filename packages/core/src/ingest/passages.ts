// The passages of a document are notes that share a project, and have its name or address as their scope.
import { join, posix } from 'node:path';
import {
  keysOf,
  type Labels,
  type MemoryRecord,
  type SealedFrame,
  type Settings,
  shortHash,
  summarize,
  withoutSpace,
} from '@hive-mind/shim-core/internal';
import type { Memory } from '../memory.js';
import { DOCUMENT_HOST } from '../store/sessions.js';
import { LIST, type Store } from '../store/store.js';
import { liftTombstone, tombstoneOf } from '../store/tombstones.js';
import type { Ingested, Intake } from './intake.js';
import { occurrencesOf, recordOccurrence } from './occurrences.js';

const HELD = `SELECT f.id, f.content, f.created_at AS at, f.labels ->> 'machine' AS machine
  FROM sessions s JOIN frames f ON f.session = s.no JOIN projects p ON p.no = s.project
  WHERE s.id IN ${LIST} AND s.host = '${DOCUMENT_HOST}' AND p.key IN ${LIST}`;

export interface HeldPassage {
  id: string;
  content: string;
}

interface DatedPassage extends HeldPassage {
  at: number;
  machine: string | null;
}

interface PlannedPassage extends Ingested {
  frame: SealedFrame;
}

/** A document's name starts with its project's key, so it had another before a merge, or before there was a remote. */
function namesOf(settings: Settings, { scope, metadata: { project, cwd } }: SealedFrame): string[] {
  const keys = keysOf(settings, project);
  const key = keys.find((each) => scope.startsWith(`${each}/`));
  if (!key) return [scope];
  const path = cwd ? [join(cwd, posix.basename(scope))] : [];
  return [...new Set([...keys.map((each) => each + scope.slice(key.length)), ...path])];
}

/** A host's memory file has no session, and is named by a label. */
const nameOf = ({ scope, metadata }: SealedFrame) => scope || (metadata.labels?.mirror_path ?? '');

/** What becomes of each passage, given those that are held of its document under any of its names. */
export function planAdditions(
  stores: Store[],
  passages: SealedFrame[],
  held: HeldPassage[],
  names: string[],
): PlannedPassage[] {
  // A merge gives a project another key, and its passages keep the ids that they had.
  const heldIds = new Map(held.map(({ id, content }) => [content, id]));
  const present = new Set(heldIds.values());

  return passages.map((passage): PlannedPassage => {
    const id =
      heldIds.get(passage.content) ??
      shortHash('passage', passage.metadata.project, nameOf(passage), passage.content);
    if (present.has(id)) return { id, outcome: 'duplicate', frame: passage };
    const isBarred = stores.some((store) => (tombstoneOf(store, id) ?? 'replaced') !== 'replaced');
    const content = isBarred ? undefined : withoutForgotten(stores, passage, names);
    if (!content) return { id, outcome: 'removed', frame: passage };
    present.add(id);
    return { id, outcome: 'added', frame: { ...passage, id, content, summary: summarize(content) } };
  });
}

/** What becomes of each passage, and the ids of those that the document has lost. */
function planPassages(
  { settings }: Memory,
  stores: Store[],
  passages: SealedFrame[],
): { planned: PlannedPassage[]; stale: string[] } {
  const [first] = passages;
  if (!first) return { planned: [], stale: [] };
  const { metadata } = first;
  const keys = JSON.stringify(keysOf(settings, metadata.project));
  const names = namesOf(settings, first);
  const held = stores.flatMap((store) => store.all<DatedPassage>(HELD, JSON.stringify(names), keys));
  const sourced = passages.map((passage) => ({ ...passage, source: DOCUMENT_HOST }));
  const planned = planAdditions(stores, sourced, held, names);
  const current = new Set(planned.map(({ id }) => id));
  const stale = held.filter(({ id }) => !current.has(id));

  // A document that came by sync may be newer than this machine's copy, which must then change nothing.
  const replacedAt = ({ id }: Ingested) =>
    stores.map(
      (store) =>
        store.value<number>("SELECT at FROM tombstones WHERE id = ? AND reason = 'replaced'", id) ?? 0,
    );
  const changes = held.some(({ machine }) => machine)
    ? [...stale.map(({ at }) => at), ...planned.flatMap(replacedAt)]
    : [];
  if (changes.some((at) => at > Date.parse(metadata.timestamp_iso))) {
    const outdated = (passage: PlannedPassage) =>
      passage.outcome === 'added' ? { ...passage, outcome: 'outdated' as const } : passage;
    return { planned: planned.map(outdated), stale: [] };
  }
  return { planned, stale: stale.map(({ id }) => id) };
}

/** Makes these passages all that is held of their document. */
export function storePassages(intake: Intake, passages: SealedFrame[]): Ingested[] {
  const { planned, stale } = planPassages(intake.memory, intake.consulted, passages);
  intake.remove(stale, 'replaced');
  return addPassages(intake, planned);
}

export function addPassages(intake: Intake, planned: PlannedPassage[]): Ingested[] {
  return planned.map(({ id, outcome, frame }) => {
    if (outcome !== 'added') return { id, outcome };
    const removals = intake.changeable.flatMap((store) => liftTombstone(store, id) ?? []);
    recordParagraphs(intake.store, frame);
    const ingested = intake.restored(frame);
    // A passage has its document's date, and its return must count as later than its removal.
    if (removals.length > 0)
      intake.store.run('UPDATE frames SET revised_at = ? WHERE id = ?', Math.max(...removals) + 1, id);
    return ingested;
  });
}

export function recordParagraphs(store: Store, passage: SealedFrame): void {
  for (const paragraph of partsOf(passage).paragraphs)
    recordOccurrence(store, fingerprintOf(nameOf(passage), paragraph), passage.id, null);
}

/** A shorter paragraph, such as "Example:", is kept out only of the document that it was forgotten from. */
const TELLING_PARAGRAPH_CHARS = 20;
const ANY_DOCUMENT = '';

/** So that they stay out when the document is renamed or copied. */
export function recordForgottenParagraphs(store: Store, { id, content, labels }: MemoryRecord): void {
  const { paragraphs } = partsOf({ content, metadata: { labels } });
  for (const paragraph of paragraphs)
    if (paragraph.length >= TELLING_PARAGRAPH_CHARS || paragraphs.length === 1)
      recordOccurrence(store, fingerprintOf(ANY_DOCUMENT, paragraph), id, null);
}

function partsOf({ content, metadata }: { content: string; metadata: { labels?: Labels } }) {
  const paragraphs = content.split('\n\n');
  return { heading: paragraphs.splice(0, metadata.labels?.section ? 1 : 0), paragraphs };
}

const fingerprintOf = (name: string, paragraph: string) =>
  shortHash('paragraph', name, withoutSpace(paragraph));

/** An edit can move the cuts between passages, so what was forgotten is known by its paragraphs. */
function withoutForgotten(stores: Store[], passage: SealedFrame, names: string[]): string | undefined {
  const isForgotten = (id: string) => stores.some((store) => tombstoneOf(store, id) === 'forgotten');
  const { heading, paragraphs } = partsOf(passage);
  const idsOf = (paragraph: string) =>
    stores.flatMap((store) =>
      [...names, ANY_DOCUMENT].flatMap((name) => occurrencesOf(store, fingerprintOf(name, paragraph))),
    );
  const kept = paragraphs.filter((paragraph) => !idsOf(paragraph).some(isForgotten));
  return kept.length > 0 ? [...heading, ...kept].join('\n\n') : undefined;
}
