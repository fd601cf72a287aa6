import {
  describeError,
  encodeInProject,
  Policy,
  PrivateWords,
  type Project,
  type Settings,
  sealDetails,
} from '@hive-mind/shim-core/internal';
import { EXCLUDED, type Find, FOLDER_UNKNOWN, type Listener, skipped, UNFINISHED } from './find.js';
import { historyFind } from './history-find.js';
import type { Histories } from './history-source.js';
import { destinationOf, projectResolver } from './places.js';
import { CompactSeenIds } from './seen-ids.js';
import { readOptions, type TranscriptRef } from './transcripts.js';
import { learnPrivateWords } from './turn-draft.js';

export interface HistoryJob {
  settings: Settings;
  /** Every host's reader. They are the only part of a job that cannot cross to another thread. */
  histories: Histories;
}

export function* readHistory(
  { settings, histories }: HistoryJob,
  transcripts: TranscriptRef[],
  { onBytes, onProblem }: Listener,
  into?: Project,
): Generator<Find> {
  const projectOf = projectResolver();
  const policy = new Policy(settings);
  const seen = new CompactSeenIds();

  for (const [transcript, ref] of transcripts.entries()) {
    const source = histories.find(({ name }) => name === ref.host);

    let unfinished = 0;
    const onUnfinished = (prompts: number) => {
      unfinished += prompts;
    };
    const options = { ...readOptions(ref, { onBytes, onBadLine: onProblem, seen }), onUnfinished };
    let session = { id: '', hidden: new PrivateWords(), hasGaps: false };
    try {
      for (const event of source?.read(ref.path, options) ?? []) {
        if (session.id !== event.sessionId)
          session = { id: event.sessionId, hidden: new PrivateWords(), hasGaps: false };
        const { hidden } = session;
        learnPrivateWords(hidden, event);
        const isUnplaced = !event.cwd && policy.whyNotImportUnplaced();
        const place =
          !isUnplaced && destinationOf(policy, { project: projectOf(event), folder: event.cwd }, into);
        if (!place) {
          session.hasGaps = true;
          yield skipped(event.source, isUnplaced ? FOLDER_UNKNOWN : EXCLUDED);
          continue;
        }
        const placed = into ? { ...event, cwd: place.folder } : event;
        if (placed.type === 'details') {
          const sealed = sealDetails(placed, {
            project: place.project,
            origin: 'harvest',
            hidden,
            settings,
            hasGaps: session.hasGaps,
          });
          if (sealed) yield { kind: 'details', ...sealed, transcript };
          continue;
        }
        const frame = encodeInProject(placed, place.project, 'harvest', hidden);
        const saidAfter =
          event.timestamp === options.modifiedAt && !ref.isDatabase ? ref.createdAt : undefined;
        yield historyFind(frame, placed.text, transcript, saidAfter);
      }
    } catch (error) {
      onProblem(`${ref.path} could not be read: ${describeError(error)}`);
    }
    if (source && unfinished > 0) yield skipped(source.name, UNFINISHED, unfinished);
  }
  seen.close();
}
