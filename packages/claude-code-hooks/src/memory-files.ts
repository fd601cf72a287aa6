// Claude Code's auto memory: `projects/<slug>/memory/`, with an index in MEMORY.md and a file for each topic.
import { join } from 'node:path';
import { type MemoryFiles, readJsonLines } from '@hive-mind/harvest';
import {
  asRecord,
  asString,
  type Env,
  homeDir,
  listDir,
  parseObject,
  readIfExists,
  resolveProject,
} from '@hive-mind/shim-core/internal';
import { claudeConfigDir } from './history.js';

/** A longer slug is cut here, and ends in a hash that differs between Claude Code's builds. */
const MAX_SLUG_CHARS = 200;
const FRONT_MATTER = /^---\n[\s\S]*?\n---(?:\n|$)/;

export const claudeStatePath = (env: Env): string =>
  join(env.CLAUDE_CONFIG_DIR ? claudeConfigDir(env) : homeDir(env), '.claude.json');

const root = (env: Env) => join(claudeConfigDir(env), 'projects');

const slugOf = (folder: string) => folder.replace(/[^a-zA-Z0-9]/g, '-').slice(0, MAX_SLUG_CHARS);

/** Memory is named after the repository, from whichever subfolder or worktree a session began in. */
const withRepositories = (folders: string[]) =>
  [...new Set(folders)].flatMap((folder) => [folder, resolveProject(folder).root ?? folder]);

function beganIn(transcript: string): string[] {
  try {
    for (const { cwd } of readJsonLines(transcript)) if (typeof cwd === 'string' && cwd) return [cwd];
  } catch {
    // Harvest reports a transcript that it cannot read when it imports it.
  }
  return [];
}

/** A slug cannot be undone, so it is compared with the folders that Claude Code is known to have run in. */
function folderFinder(env: Env): (slug: string) => string[] {
  const found = new Map<string, string[]>();
  let listed: string[] | undefined;
  return (slug) => {
    let folders = found.get(slug);
    if (folders) return folders;
    listed ??= withRepositories(
      Object.keys(asRecord(parseObject(readIfExists(claudeStatePath(env)) ?? '')?.projects)),
    );
    const siblings = listDir(join(root(env), slug))
      .filter((name) => name.endsWith('.jsonl'))
      .sort()
      .flatMap((name) => beganIn(join(root(env), slug, name)));
    folders = [...new Set([...withRepositories(siblings), ...listed])].filter(
      (folder) => slugOf(folder) === slug.slice(0, MAX_SLUG_CHARS),
    );
    found.set(slug, folders);
    return folders;
  };
}

export const claudeMemoryFiles: MemoryFiles = {
  root,
  names: /^[^/]+\/memory\/.+\.md$/,
  splitter(env) {
    const foldersOf = folderFinder(env);
    return (file, name) => {
      const [frontMatter = ''] = FRONT_MATTER.exec(file) ?? [];
      const field = (key: string) =>
        asString(new RegExp(`^ *${key}: *(["']?)(.*)\\1 *$`, 'm').exec(frontMatter)?.[2]);
      return [
        {
          text: file.slice(frontMatter.length),
          title: field('name'),
          folders: foldersOf(name.slice(0, name.indexOf('/'))),
          sessions: [field('originSessionId') ?? []].flat(),
        },
      ];
    };
  },
};
