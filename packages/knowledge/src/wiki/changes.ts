// Most of what a project settles is never called a decision. The agent makes a change, and says how things work now.

import { byTime, recordsNumbered } from '@hive-mind/core';
import type { MemoryRecord } from '@hive-mind/shim-core/internal';
import { findMentions, proseOf } from '../graph/find-mentions.js';
import { graphText } from '../graph/findings.js';
import { latestReplies } from './decisions.js';
import { quotation, seeAlso } from './lines.js';
import { code } from './markdown.js';
import { outcome } from './statements.js';
import type { Wiki } from './wiki.js';

const SEARCHED_REPLIES = 400;
const MAX_CHANGES = 60;
const FOLDER_DEPTH = 2;

interface Change {
  record: MemoryRecord;
  words: string;
  /** Empty if it names no file in a folder. */
  folder: string;
}

/** A reply that names nothing of the project is taken for talk. */
function changeIn(record: MemoryRecord): Change[] {
  const words = outcome(record);
  const mentions = words ? findMentions(record, proseOf(record.content)) : [];
  if (!words || mentions.length === 0) return [];
  const named = mentions
    .filter(({ type }) => type === 'file')
    .map(({ start, end }) => graphText(record).slice(start, end));
  const path = [...(record.files ?? []), ...named].find((file) => /^[^/]+\//.test(file)) ?? '';
  return [{ record, words, folder: path.split('/').slice(0, -1).slice(0, FOLDER_DEPTH).join('/') }];
}

/** The latest that are neither reversed nor shown as decisions, under a heading for each folder that has several. */
export function changeLines(wiki: Wiki): string[] {
  const { inForce, replacedBy } = wiki.decisions;
  const shown = new Set(inForce.flatMap(({ record, reply }) => [record.id, reply?.id]));
  const changes = wiki.views
    .flatMap((view) => recordsNumbered(view.store, latestReplies(view, SEARCHED_REPLIES)))
    .filter(({ id }) => !shown.has(id) && !replacedBy.has(id))
    .sort((a, b) => byTime(b, a))
    .flatMap(changeIn)
    .slice(0, MAX_CHANGES);
  const folders = changes.map(({ folder }) => folder);
  const headed = [
    ...new Set(folders.filter((folder, index) => folder && folders.indexOf(folder) < index)),
  ].sort();
  const line = ({ record, words }: Change) =>
    [`- ${quotation(record, words)}`, ...seeAlso(wiki, wiki.subjectsOf(record, words))].join(' ');
  const rest = changes.filter(({ folder }) => !headed.includes(folder)).map(line);
  return [
    ...headed.flatMap((heading) => [
      `### ${code(heading)}`,
      '',
      ...changes.filter(({ folder }) => folder === heading).map(line),
      '',
    ]),
    ...(headed.length > 0 && rest.length > 0 ? ['### Elsewhere', ''] : []),
    ...rest,
  ];
}
