// A page's file carries a hash of itself. That tells ours from the user's, and from one of ours that they have edited.
import { lstatSync, rmdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import {
  listDir,
  readIfExists,
  shortHash,
  UNFINISHED_SUFFIX,
  writePrivateFile,
} from '@hive-mind/shim-core/internal';

const MARK = /^hive-mind: "?(\w+)"?\n/m;

/** `properties` are lines of YAML. */
export function sealPage(properties: string[], markdown: string): string {
  const rest = `${properties.map((line) => `${line}\n`).join('')}---\n\n${markdown}`;
  return `---\nhive-mind: "${shortHash(`---\n${rest}`)}"\n${rest}`;
}

interface PageFile {
  text: string;
  isEdited: boolean;
}

/** By name. An editor or a sync tool may have changed line ends, which is no edit. */
function ourFiles(folder: string): Map<string, PageFile> {
  const files = new Map<string, PageFile>();
  for (const name of listDir(folder)) {
    const isUnfinished = name.endsWith(UNFINISHED_SUFFIX);
    if (!(name.endsWith('.md') || isUnfinished) || !lstatSync(join(folder, name)).isFile()) continue;
    const text = (readIfExists(join(folder, name)) ?? '').replace(/^\uFEFF|\r(?=\n)/g, '');
    const hash = MARK.exec(text)?.[1];
    if (hash)
      files.set(name, { text, isEdited: !isUnfinished && hash !== shortHash(text.replace(MARK, '')) });
  }
  return files;
}

/** Our pages in a folder that hold none of `ids`, by file name. */
export function pagesWithout(folder: string, ids: string[]): Map<string, string> {
  const pages = [...ourFiles(folder)].map(([name, { text }]) => [name, text] as const);
  return new Map(pages.filter(([, text]) => !ids.some((id) => text.includes(id))));
}

export interface Synced {
  created: number;
  updated: number;
  unchanged: number;
  removed: number;
  /** The user's files that stand where a page would, and the pages that they have edited. */
  kept: string[];
}

/** Makes `pages`, by file name, our only files in a folder. */
export function syncFolder(
  folder: string,
  pages: Map<string, string>,
  { keepEdits }: { keepEdits: boolean },
): Synced {
  const synced: Synced = { created: 0, updated: 0, unchanged: 0, removed: 0, kept: [] };
  const ours = ourFiles(folder);
  for (const name of new Set([...ours.keys(), ...pages.keys()])) {
    const [path, old, text] = [join(folder, name), ours.get(name), pages.get(name)];
    const isTheirs = old ? old.isEdited && keepEdits : lstatSync(path, { throwIfNoEntry: false });
    if (isTheirs) {
      synced.kept.push(path);
    } else if (text === undefined) {
      rmSync(path);
      synced.removed++;
    } else if (text === old?.text) {
      synced.unchanged++;
    } else {
      writePrivateFile(path, text);
      synced[old ? 'updated' : 'created']++;
    }
  }
  if (synced.removed > 0 && listDir(folder).length === 0) rmdirSync(folder);
  return synced;
}
