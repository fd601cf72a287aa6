import { statSync } from 'node:fs';
import { UserError } from '@hive-mind/core';
import type { Archives } from './archives.js';
import type { RequestJob } from './batches.js';
import { CAUSES, explainUnknown, isListOfChats } from './causes.js';
import { type Detected, Detector, failed } from './detector.js';
import type { Outline } from './find.js';
import { bufferInput, fileInput, type Input } from './input.js';
import type { FormatReader } from './reader.js';
import { READERS } from './readers.js';
import { type HarvestRequest, isUrl, UnknownSourceError } from './request.js';
import { findTranscripts, inOrder, refOf, type Transcript } from './transcripts.js';
import { filesAt } from './walk.js';

export interface Recognised {
  reader: FormatReader;
  input: Input;
}

/** What there is to read in one thing that the user named or, with no name, on this machine. */
export interface Target {
  name?: string;
  transcripts: Transcript[];
  inputs: Recognised[];
  /** A reason for each file that will not be read. */
  ignored: string[];
  problems: string[];
}

const UNKNOWN_FORMAT = 'in no format that harvest reads';

const sourceNames = ({ histories }: RequestJob) => [
  ...new Set([...histories, ...READERS].map(({ name }) => name)),
];
const sourceOf = ({ reader, transcript }: Detected) => reader?.name ?? transcript?.source.name;
const isWanted = ({ sources }: HarvestRequest, name: string) => sources?.includes(name) ?? true;

/** Looks at everything before anything is imported, so that a mistyped path or source costs nothing. */
export async function planRequest(job: RequestJob, archives: Archives): Promise<Target[]> {
  const { request } = job;
  const unknown = request.sources?.find((name) => !sourceNames(job).includes(name));
  if (unknown !== undefined)
    throw new UnknownSourceError(
      `No source is called "${unknown}". The choices are ${sourceNames(job).join(', ')}.`,
    );
  if (request.targets.length === 0) return [targetOf(await searchMachine(job), request)];

  const detector = new Detector(job, archives);
  const targets: Target[] = [];
  for (const given of request.targets) {
    const name = typeof given === 'string' ? given : given.name;
    const files = await (typeof given === 'string'
      ? inspect(given, detector)
      : detector.input(bufferInput(name, Buffer.from(given.text))));
    const target = { ...targetOf(files, request), name };
    const isEmpty = target.inputs.length + target.transcripts.length === 0;
    targets.push(
      isEmpty ? { ...target, ignored: [], problems: [await whyNothing(name, files, request)] } : target,
    );
  }
  return targets;
}

async function inspect(name: string, detector: Detector): Promise<Detected[]> {
  if (isUrl(name)) {
    const fetcher = READERS.find((reader) => reader.fetch);
    if (!fetcher?.fetch || !URL.canParse(name))
      throw new UserError(`${name} is not an address that harvest can fetch.`);
    return fetcher.fetch(new URL(name)).then(
      (input) => detector.input(input),
      (error) => [failed(name, error)],
    );
  }
  const stats = statSync(name, { throwIfNoEntry: false });
  if (!stats) throw new UserError(`${name} does not exist.`);
  return stats.isDirectory() ? detector.folder(name) : detector.file(name, true);
}

async function searchMachine({ request, histories }: RequestJob): Promise<Detected[]> {
  const hosts = histories.filter(({ name }) => isWanted(request, name));
  const files: Detected[] = [];
  const onUnreadable = (folder: string, error: unknown) => files.push(failed(folder, error));
  for (const transcript of findTranscripts(hosts, process.env, onUnreadable))
    files.push({ name: transcript.path, transcript });
  for (const reader of READERS.filter(({ name }) => isWanted(request, name))) {
    for (const name of reader.roots?.(process.env).flatMap((root) => filesAt(root, onUnreadable)) ?? []) {
      if (reader.isCandidate?.(name) === false) continue;
      try {
        const input = statSync(name, { throwIfNoEntry: false })?.isFile() && fileInput(name);
        if (input && (await reader.recognises(input))) files.push({ name, input, reader });
      } catch (error) {
        files.push(failed(name, error));
      }
    }
  }
  return files;
}

function targetOf(files: Detected[], request: HarvestRequest): Target {
  const target: Target = { transcripts: [], inputs: [], ignored: [], problems: [] };
  for (const file of files) {
    const { reader, input, transcript, problem, ignored } = file;
    const source = sourceOf(file);
    if (problem) target.problems.push(problem);
    else if (source && !isWanted(request, source)) target.ignored.push('from another source');
    else if (transcript) target.transcripts.push(transcript);
    else if (reader && input) target.inputs.push({ reader, input });
    else target.ignored.push(ignored ?? UNKNOWN_FORMAT);
  }
  return target;
}

/** The most telling thing that is known about it. */
async function whyNothing(name: string, files: Detected[], { sources }: HarvestRequest): Promise<string> {
  const other = files.map(sourceOf).find(Boolean);
  if (other) return `${name} holds no history from ${sources?.join(' or ')}. It reads as ${other}.`;
  const problem = files.find((file) => file.problem)?.problem;
  if (problem) return problem;

  // An export's own list of chats says more than the files around it.
  const list = files.find((file) => isListOfChats(file.name));
  const only = list ?? (files.length === 1 ? files[0] : undefined);
  if (only?.cause) return `${only.name} ${only.cause.says}`;
  if (only?.input) return explainUnknown(only.input);
  for (const cause of CAUSES.filter(({ marksExport }) => marksExport)) {
    const telling = files.find((file) => file.cause === cause);
    if (telling) return `${telling.name} ${cause.says}`;
  }
  if (files.length === 0) return `${name} holds no history: it has no files.`;
  const reasons = new Set(files.map(({ ignored }) => ignored ?? UNKNOWN_FORMAT));
  return only
    ? `${only.name} was not read: it is ${[...reasons].join('')}.`
    : `${name} holds no history or document to import. Its files are ${[...reasons].join(', or ')}.`;
}

export function outlineOf(targets: Target[], job: RequestJob): Outline {
  const transcripts = inOrder(targets.flatMap((target) => target.transcripts));
  const inputs = targets.flatMap((target) => target.inputs);
  const names = [...transcripts.map(({ source }) => source.name), ...inputs.map(({ reader }) => reader.name)];
  const ignored: Outline['ignored'] = {};
  for (const reason of targets.flatMap((target) => target.ignored))
    ignored[reason] = (ignored[reason] ?? 0) + 1;
  return {
    bytes: [...transcripts, ...inputs.map(({ input }) => input)].reduce((sum, { bytes }) => sum + bytes, 0),
    sources: sourceNames(job)
      .filter((name) => isWanted(job.request, name))
      .map((name) => ({ name, files: names.filter((found) => found === name).length })),
    transcripts: transcripts.map(refOf),
    ignored,
  };
}
