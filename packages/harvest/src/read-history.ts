import {
  describeError,
  encodeInProject,
  type Project,
  type Settings,
  textFingerprint,
} from '@hive-mind/shim-core/internal';
import { EXCLUDED, type Find, FOLDER_UNKNOWN, type Listener, skipped } from './find.js';
import { mayBeExcluded, Placer, projectResolver } from './placer.js';
import { CompactSeenIds } from './seen-ids.js';
import { HISTORY_SOURCES, readOptions, type TranscriptRef } from './transcripts.js';

export function* readHistory(
  settings: Settings,
  transcripts: TranscriptRef[],
  { onBytes, onProblem }: Listener,
  into?: Project,
): Generator<Find> {
  const projectOf = projectResolver();
  const placer = new Placer(settings, into);
  const seen = new CompactSeenIds();

  for (const [transcript, ref] of transcripts.entries()) {
    const source = HISTORY_SOURCES.find(({ name }) => name === ref.host);
    const onBadLine = (lineNumber: number) => onProblem(`${ref.path}:${lineNumber} is not a JSON object.`);
    try {
      for (const event of source?.read(ref.path, readOptions(ref, { onBytes, onBadLine, seen })) ?? []) {
        const isUnplaced = mayBeExcluded(settings, event);
        const place = !isUnplaced && placer.place(event.cwd, projectOf(event));
        if (!place) {
          yield skipped(event.source, isUnplaced ? FOLDER_UNKNOWN : EXCLUDED);
          continue;
        }
        const frame = encodeInProject(into ? { ...event, cwd: place.cwd } : event, place.project);
        yield { kind: 'history', frame, fingerprint: textFingerprint(frame), transcript };
      }
    } catch (error) {
      onProblem(`${ref.path} could not be read: ${describeError(error)}`);
    }
  }
  seen.close();
}
