// Codex's `memories/`, which spans projects. `raw_memories.md` is left out, since it is only the draft of MEMORY.md.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { MemoryFiles, MemoryPart } from '@hive-mind/harvest';
import { type Env, expandHome } from '@hive-mind/shim-core/internal';
import { codexHome } from './history.js';

const TASK_GROUP = /^(?=# Task Group\b)/m;
/** These subsections only point into Codex's other files. */
const POINTERS = /^### rollout_summary_files\n(?:(?!#).*(?:\n|$))*|^applies_to:.*\n?/gm;
/** The rest of the summary is an index of MEMORY.md, and would tell every project of all the others. */
const INDEX = /^## What['’]s in Memory\b[\s\S]*/im;
const HEADER = /^(?:\w+: .*\n)+/;
const PATH = /(?<![^\s=`"'(])(?:~?\/|[a-z]:[\\/]|\\\\).*?(?=[`"]|,\s|\s(?:and|or|plus)\s|$)/gi;

const captures = (text: string, pattern: RegExp) =>
  [...text.matchAll(pattern)].map(([, value = '']) => value);

/** Without Windows's prefix for long paths, a model's quotes, or a wildcard for what is below. */
const folderOf = (written: string, env: Env) =>
  expandHome(written.replace(/^[\s`]*(?:\\\\\?\\)?|(?:[\\/]\*+)?[\s`]*$/g, ''), env);

/** A model writes words after a path, and a path can have spaces. */
function existingStartOf(written: string): string | undefined {
  const words = written.split(' ');
  return words.map((_, cut) => words.slice(0, words.length - cut).join(' ')).find(existsSync);
}

/** `applies_to` is a model's prose. The folders of the group's sessions are exact, so it mostly picks among them. */
function taskGroup(text: string, env: Env): MemoryPart {
  const appliesTo = /^applies_to:([^;\n]*)/m.exec(text)?.[1] ?? '';
  const worked = captures(text, /\(cwd=(.+?)(?:, \w+=|\)$)/gm).map((cwd) => folderOf(cwd, env));
  const named = (appliesTo.match(PATH) ?? []).map((path) => {
    const written = folderOf(path, env);
    return worked.find((cwd) => `${written} `.startsWith(`${cwd} `)) ?? existingStartOf(written) ?? written;
  });
  const isSure = (folder: string) => worked.includes(folder) || existsSync(folder);
  return {
    text: text.replace(POINTERS, ''),
    folders: [...new Set([...named.filter(isSure), ...worked, ...named])],
    isPersonal: true,
    sessions: captures(text, /\bthread_id=([\w-]+)/g),
  };
}

/** Codex itself writes the header, and writes the file again whenever it consolidates. */
function rolloutSummary(text: string, env: Env): MemoryPart {
  const [header = ''] = HEADER.exec(text) ?? [];
  return {
    text: text.slice(header.length),
    folders: captures(header, /^cwd: (.+)/gm).map((cwd) => folderOf(cwd, env)),
    sessions: captures(header, /^thread_id: (.+)/gm),
    time: Date.parse(/^updated_at: (.+)/m.exec(header)?.[1] ?? '') || undefined,
  };
}

export const codexMemoryFiles: MemoryFiles = {
  root: (env) => join(codexHome(env), 'memories'),
  names: /^(?:MEMORY|memory_summary|rollout_summaries\/[^/]+|skills\/[^/]+\/SKILL)\.md$/,
  splitter: (env) => (text, name) => {
    if (name.startsWith('rollout_summaries/')) return [rolloutSummary(text, env)];
    if (name === 'MEMORY.md') return text.split(TASK_GROUP).map((group) => taskGroup(group, env));
    const general = text.replace(/^v\d+\n/, '').replace(INDEX, '');
    return [{ text: general, folders: [], isPersonal: true, sessions: [] }];
  },
};
