import { statSync } from 'node:fs';
import { basename, dirname, relative, sep } from 'node:path';
import { Policy, realPath } from '@hive-mind/shim-core/internal';
import { type Archives, isPacked, isZip, type ZipEntry } from './archives.js';
import type { RequestJob } from './batches.js';
import { CAUSES, type Cause, explainUnknown, isListOfChats } from './causes.js';
import { EXCLUDED } from './find.js';
import { fileInput, type Input, whyUnreadable } from './input.js';
import { isJson } from './json-records.js';
import { isWithin } from './paths.js';
import type { Reader } from './reader.js';
import { READERS, readerFor } from './readers.js';
import { describe, sniff, type Transcript } from './transcripts.js';
import { filesAt } from './walk.js';

/** What one file turned out to be. */
export interface Verdict {
  name: string;
  input?: Input;
  reader?: Reader;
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

const isOfExport = ({ reader, cause }: Verdict) => reader?.isExport || cause?.marksExport;
/** Takeout translates its files' names, but not its own. */
const isFurniture = ({ name, reader }: Verdict) =>
  EXPORT_FURNITURE.test(basename(name)) || (reader?.isExport && /[\\/]Takeout[\\/]/.test(name));
const passOver = ({ name }: Verdict, ignored: string): Verdict => ({ name, ignored });

/** Nearly anything passes for text, so among many files only those named like documents are tried as such. */
function fallbacksFor(name: string, isNamed: boolean): Reader[] {
  const fallbacks = READERS.filter(({ isFallback }) => isFallback);
  const mayBeDocument = isNamed || fallbacks.some((reader) => reader.isCandidate?.(name));
  return fallbacks.filter((reader) => mayBeDocument || !reader.isCandidate);
}

function withoutAttachments(verdicts: Verdict[], isInExport: (name: string) => boolean): Verdict[] {
  return verdicts.map((verdict) =>
    !verdict.transcript &&
    !verdict.ignored &&
    !verdict.problem &&
    !verdict.reader?.isExport &&
    isInExport(verdict.name)
      ? { ...verdict, reader: undefined, ignored: BESIDE_EXPORT }
      : verdict,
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

  async folder(folder: string): Promise<Verdict[]> {
    const found: Verdict[] = [];
    const onError = (name: string, error: unknown) => found.push(failed(name, error));
    for (const path of filesAt(folder, onError))
      for (const verdict of await this.file(path, false)) found.push(verdict);

    const exports = found
      .filter(isFurniture)
      .map(({ name }) => dirname(name))
      .filter((top) => found.some((verdict) => isOfExport(verdict) && isWithin(top, verdict.name)));
    const hasHistory = found.some(({ transcript }) => transcript);
    return withoutAttachments(found, (name) => exports.some((top) => isWithin(top, name))).map((verdict) => {
      if (!verdict.reader?.isFallback) return verdict;
      // An agent keeps its tools' output and its settings there, as text.
      if (hasHistory) return passOver(verdict, BESIDE_HISTORY);
      const isHidden = relative(folder, verdict.name)
        .split(sep)
        .some((part) => part.startsWith('.'));
      return isHidden ? passOver(verdict, 'hidden') : verdict;
    });
  }

  async file(path: string, isNamed: boolean): Promise<Verdict[]> {
    const { confinedTo } = this.job.request;
    try {
      const real = realPath(path);
      if (confinedTo && !isWithin(confinedTo, real)) return [{ name: path, ignored: 'outside the project' }];
      // Reading a pipe or a device might never end.
      if (!statSync(path, { throwIfNoEntry: false })?.isFile())
        return [{ name: path, ignored: 'not a regular file' }];
      const verdicts = await this.input(fileInput(path), 1, isNamed);
      if (![path, real].some((file) => this.policy.whyNotImportFile(dirname(file)))) return verdicts;
      // An agent's history is judged by the folders that it worked in, wherever it is kept.
      return verdicts.map((verdict) => (verdict.transcript ? verdict : passOver(verdict, EXCLUDED)));
    } catch (error) {
      return [failed(path, error)];
    }
  }

  async input(input: Input, depth = 1, isNamed = true): Promise<Verdict[]> {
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

  private async zip(input: Input, depth: number): Promise<Verdict[]> {
    const found: Verdict[] = [];
    const packed: ZipEntry[] = [];
    const look = async (entry: ZipEntry, isLast: boolean) => {
      try {
        const inner = await entry.open();
        if (!isLast && isPacked(inner) && !isFurniture(entry)) packed.push(entry);
        else for (const verdict of await this.input(inner, depth + 1, false)) found.push(verdict);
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

export const failed = (name: string, error: unknown): Verdict => ({
  name,
  problem: whyUnreadable(name, error),
});
