import { readFileSync, statSync } from 'node:fs';
import { relative, sep } from 'node:path';
import { mirrorPath, UserError } from '@hive-mind/core';
import { decode } from '@hive-mind/kit';
import {
  EVERYWHERE,
  journalledPrivateHashes,
  type Place,
  Policy,
  PrivateWords,
  realPath,
  resolveDataDir,
  splitPrivate,
  withoutExportedRules,
} from '@hive-mind/shim-core/internal';
import type { RequestJob } from '../batches.js';
import { MAX_TEXT_BYTES } from '../documents/document.js';
import { EXCLUDED, type Find, type Listener, skipped } from '../find.js';
import type { HistorySource } from '../history-source.js';
import { whyUnreadable } from '../input.js';
import { destinationOf, projectResolver } from '../places.js';
import { filesAt } from '../walk.js';
import type { MemoryFiles, MemoryPart } from './description.js';
import { encodePart, type MemoryFile } from './encode.js';
import { learningPrivateWords } from './learn-private.js';

const UNPLACED = "of a host's memory that names no folder, and may be about a project that is closed";

/** Reads one host's memory files. Its transcripts must be read first, through `history`. */
export class MemoryFilesReader {
  readonly history: HistorySource;
  private readonly policy: Policy;
  private readonly hidden: PrivateWords;
  private readonly projectOf = projectResolver();

  constructor(
    private readonly job: RequestJob,
    source: HistorySource,
    private readonly files: MemoryFiles,
  ) {
    this.policy = new Policy(job.settings);
    // Hooks have noted the private words of sessions that may have left no transcript.
    const journalled = journalledPrivateHashes(resolveDataDir());
    this.hidden = new PrivateWords([...(job.privateHashes?.[source.name] ?? []), ...journalled]);
    this.history = learningPrivateWords(source, this.hidden);
  }

  *read({ onProblem }: Listener): Generator<Find> {
    const host = this.history.name;
    const root = realPath(this.files.root(process.env));
    const split = this.files.splitter(process.env);
    const unread: string[] = [];
    const onUnreadable = (path: string, error: unknown) => {
      unread.push(mirrorPath(root, path));
      onProblem(whyUnreadable(path, error));
    };

    for (const path of filesAt(root, (folder) => unread.push(mirrorPath(root, folder)))) {
      const name = relative(root, path).replaceAll(sep, '/');
      if (!this.files.names.test(name)) continue;
      try {
        const stats = statSync(path, { throwIfNoEntry: false });
        if (!stats?.isFile()) continue;
        if (stats.size > MAX_TEXT_BYTES)
          throw new UserError(`${path} is over ${MAX_TEXT_BYTES / 2 ** 20} MB.`);
        const file = { host, path, key: mirrorPath(root, path), modifiedAt: stats.mtimeMs };
        // Before the split, since a private span can run from one part into the next.
        const text = splitPrivate(decode(path, readFileSync(path))).kept.replaceAll('\r\n', '\n');
        for (const part of split(withoutExportedRules(text), name)) yield* this.findsOf(file, part);
      } catch (error) {
        onUnreadable(path, error);
      }
    }
    const privateHashes = [...this.hidden.met];
    yield { kind: 'mirrored', host, root: mirrorPath(root, root), unread, privateHashes };
  }

  private *findsOf(file: MemoryFile, part: MemoryPart): Generator<Find> {
    const place = this.placeOf(file, part);
    // One that is left out is masked too, so that its private words are still known when it is let in.
    const frames = encodePart(file, part, place ?? EVERYWHERE, this.hidden);
    if (frames.length === 0) return;
    if (!place) return yield skipped(file.host, part.folders.length > 0 ? EXCLUDED : UNPLACED, frames.length);
    const wasPaused = this.policy.whyNotKeepSaid(file.modifiedAt) !== undefined;
    yield { kind: 'mirror', frames, sessions: part.sessions, wasPaused };
  }

  private placeOf({ host, modifiedAt }: MemoryFile, { folders, isPersonal }: MemoryPart): Place | undefined {
    const timestamp = new Date(modifiedAt).toISOString();
    const placeAt = (folder: string) => ({
      project: this.projectOf({ cwd: folder, source: host, timestamp }),
      folder,
    });
    const sources = folders.map(placeAt);
    const place = sources[0] ?? (isPersonal ? EVERYWHERE : placeAt(''));
    if (this.policy.whyNotKeepDigest(place, sources)) return undefined;
    return destinationOf(this.policy, place, this.job.request.into);
  }
}

/** Only a search of this machine finds them. A file that the user names is an ordinary document. */
export function memoryFilesReaders(job: RequestJob): MemoryFilesReader[] {
  const { targets, sources } = job.request;
  return job.histories.flatMap((source) =>
    source.memoryFiles && targets.length === 0 && (sources?.includes(source.name) ?? true)
      ? [new MemoryFilesReader(job, source, source.memoryFiles)]
      : [],
  );
}
