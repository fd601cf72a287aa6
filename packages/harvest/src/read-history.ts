import {
  describeError,
  encodeInProject,
  Policy,
  type Project,
  type Settings,
  textFingerprint,
} from '@hive-mind/shim-core/internal';
import { EXCLUDED, type Find, FOLDER_UNKNOWN, type Listener, skipped } from './find.js';
import { destinationOf, projectResolver } from './places.js';
import { CompactSeenIds } from './seen-ids.js';
import { HISTORY_SOURCES, readOptions, type TranscriptRef } from './transcripts.js';

export function* readHistory(
  settings: Settings,
  transcripts: TranscriptRef[],
  { onBytes, onProblem }: Listener,
  into?: Project,
): Generator<Find> {
  const projectOf = projectResolver();
  const policy = new Policy(settings);
  const seen = new CompactSeenIds();

  for (const [transcript, ref] of transcripts.entries()) {
    const source = HISTORY_SOURCES.find(({ name }) => name === ref.host);
    const onBadLine = (lineNumber: number) => onProblem(`${ref.path}:${lineNumber} is not a JSON object.`);
    try {
      for (const event of source?.read(ref.path, readOptions(ref, { onBytes, onBadLine, seen })) ?? []) {
        const isUnplaced = !event.cwd && policy.whyNotImportUnplaced();
        const place =
          !isUnplaced && destinationOf(policy, { project: projectOf(event), folder: event.cwd }, into);
        if (!place) {
          yield skipped(event.source, isUnplaced ? FOLDER_UNKNOWN : EXCLUDED);
          continue;
        }
        const frame = encodeInProject(
          into ? { ...event, cwd: place.folder } : event,
          place.project,
          'harvest',
        );
        yield { kind: 'history', frame, fingerprint: textFingerprint(frame), transcript };
      }
    } catch (error) {
      onProblem(`${ref.path} could not be read: ${describeError(error)}`);
    }
  }
  seen.close();
}
