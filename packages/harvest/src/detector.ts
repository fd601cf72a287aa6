import { statSync } from 'node:fs';
import { basename, dirname, relative, sep } from 'node:path';
import { isWithin, Policy, realPath } from '@hive-mind/shim-core/internal';
import { type Archives, isPacked, isZip, type ZipEntry } from './archives.js';
import type { RequestJob } from './batches.js';
import { CAUSES, type Cause, explainUnknown, isListOfChats } from './causes.js';
import { EXCLUDED } from './find.js';
import { fileInput, type Input, whyUnreadable } from './input.js';
import { isJson } from './json-records.js';
import type { FormatReader } from './reader.js';
import { READERS, readerFor } from './readers.js';
import { describe, sniff, type Transcript } from './transcripts.js';
import { filesAt } from './walk.js';

/** What one file turned out to be. */
export interface Detected {
  name: string;
  input?: Input;
  reader?: FormatReader;
  transcript?: Transcript;
  cause?: Cause;
  /** Why it is passed over. */
  ignored?: string;
  /** Why it could not be opened. */
  problem?: string;
}

const BESIDE_EXPORT = "an export's attachments and account files";
const BESIDE_HISTORY = "beside an agent's history; name them to import them";
/** Only an unpacked export has these at its top. */
const EXPORT_FURNITURE =
  /^(?:users?\.json|chat\.html|export_manifest\.json|archive_browser\.html|user-data-.*\.xlsx|My ?Activity\.(?:html|json))$/;

const isOfExport = ({ reader, cause }: Detected) => reader?.isExport || cause?.marksExport;
/** Takeout translates its files' names, but not its own. */
const isFurniture = ({ name, reader }: Detected) =>
  EXPORT_FURNITURE.test(basename(name)) || (reader?.isExport && /[\\/]Takeout[\\/]/.test(name));
const passOver = ({ name }: Detected, ignored: string): Detected => ({ name, ignored });

/** Nearly anything passes for text, so among many files only those named like documents are tried as such. */
function fallbacksFor(name: string, isNamed: boolean): FormatReader[] {
  const fallbacks = READERS.filter(({ isFallback }) => isFallback);
  const mayBeDocument = isNamed || fallbacks.some((reader) => reader.isCandidate?.(name));
  return fallbacks.filter((reader) => mayBeDocument || !reader.isCandidate);
}

function withoutAttachments(files: Detected[], isInExport: (name: string) => boolean): Detected[] {
  return files.map((file) =>
    !file.transcript && !file.ignored && !file.problem && !file.reader?.isExport && isInExport(file.name)
      ? { ...file, reader: undefined, ignored: BESIDE_EXPORT }
      : file,
  );
}

/** Tells by content what each file in a folder or a zip is. */
export class Detector {
  private readonly policy: Policy;

  constructor(
    private readonly job: RequestJob,
    private readonly archives: Archives,
  ) {
    this.policy = new Policy(job.settings);
  }

  async folder(folder: string): Promise<Detected[]> {
    const found: Detected[] = [];
    const onError = (name: string, error: unknown) => found.push(failed(name, error));
    for (const path of filesAt(folder, onError))
      for (const file of await this.file(path, false)) found.push(file);

    const exports = found
      .filter(isFurniture)
      .map(({ name }) => dirname(name))
      .filter((top) => found.some((file) => isOfExport(file) && isWithin(top, file.name)));
    const hasHistory = found.some(({ transcript }) => transcript);
    return withoutAttachments(found, (name) => exports.some((top) => isWithin(top, name))).map((file) => {
      if (!file.reader?.isFallback) return file;
      // An agent keeps its tools' output and its settings there, as text.
      if (hasHistory) return passOver(file, BESIDE_HISTORY);
      const isHidden = relative(folder, file.name)
        .split(sep)
        .some((part) => part.startsWith('.'));
      return isHidden ? passOver(file, 'hidden') : file;
    });
  }

  async file(path: string, isNamed: boolean): Promise<Detected[]> {
    const { confinedTo } = this.job.request;
    try {
      const real = realPath(path);
      if (confinedTo && !isWithin(confinedTo, real)) return [{ name: path, ignored: 'outside the project' }];
      // Reading a pipe or a device might never end.
      if (!statSync(path, { throwIfNoEntry: false })?.isFile())
        return [{ name: path, ignored: 'not a regular file' }];
      const files = await this.input(fileInput(path), 1, isNamed);
      if (![path, real].some((file) => this.policy.whyNotImportFile(dirname(file)))) return files;
      // An agent's history is judged by the folders that it worked in, wherever it is kept.
      return files.map((file) => (file.transcript ? file : passOver(file, EXCLUDED)));
    } catch (error) {
      return [failed(path, error)];
    }
  }

  async input(input: Input, depth = 1, isNamed = true): Promise<Detected[]> {
    if (isZip(input)) return this.zip(input, depth).catch((error) => [failed(input.name, error)]);
    const { name, path } = input;
    const { histories } = this.job;
    const reader = await readerFor(
      input,
      READERS.filter(({ isFallback }) => !isFallback),
    );
    if (reader) return [{ name, input, reader }];

    const mayBeTranscript = path && (isNamed || histories.some((source) => source.isTranscript(path)));
    const host = mayBeTranscript && sniff(path, histories);
    if (host) return describe(host, path).map((transcript) => ({ name, transcript }));

    const cause = CAUSES.find(({ test }) => test(input, histories));
    const fallback = cause ? undefined : await readerFor(input, fallbacksFor(name, isNamed));
    // One part of a large export may be damaged from its first line, and must not pass for an attachment.
    if (!fallback && !cause?.isHarmless && isListOfChats(name))
      return [{ name, problem: await explainUnknown(input, cause) }];
    // A folder may hold thousands of images, and their heads would add up.
    const isKept = isNamed || fallback || isJson(input);
    return [{ name, input: isKept ? input : undefined, reader: fallback, cause }];
  }

  private async zip(input: Input, depth: number): Promise<Detected[]> {
    const found: Detected[] = [];
    const packed: ZipEntry[] = [];
    const look = async (entry: ZipEntry, isLast: boolean) => {
      try {
        const inner = await entry.open();
        if (!isLast && isPacked(inner) && !isFurniture(entry)) packed.push(entry);
        else for (const file of await this.input(inner, depth + 1, false)) found.push(file);
      } catch (error) {
        found.push(failed(entry.name, error));
      }
    };
    for (const entry of await this.archives.entries(input, depth)) await look(entry, false);
    // A zip inside another has to be held in memory. In a whole export it is only something that was once uploaded.
    const isWholeExport = found.some(({ reader }) => reader?.isExport) && found.some(isFurniture);
    for (const entry of packed) {
      if (isWholeExport) found.push(passOver(entry, BESIDE_EXPORT));
      else await look(entry, true);
    }
    return found.some(isOfExport) ? withoutAttachments(found, () => true) : found;
  }
}

export const failed = (name: string, error: unknown): Detected => ({
  name,
  problem: whyUnreadable(name, error),
});
