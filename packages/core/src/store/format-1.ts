// Format 1 recorded no kind, origin or author. Its stores, spool files, exports and sync entries are all read by this.
import {
  AUTHORS,
  type FrameMetadata,
  type HookFrame,
  isFrameId,
  KINDS,
  type Kind,
  messageProvenance,
  ORIGINS,
  type Origin,
  type Provenance,
  SAVED_BY_AGENT,
  SAVED_BY_USER,
} from '@hive-mind/shim-core/internal';
import { DOCUMENT_HOST } from './sessions.js';

/** Only harvest ever wrote under these names. */
const IMPORTED_SOURCES =
  `document chatgpt claude-ai gemini-takeout perplexity claude-mem hive-mind-0.4 jsonl`.split(' ');
const KINDS_BY_LABEL: Record<string, Kind> = {
  skill_id: 'skill',
  entity: 'entity',
  relation: 'relation',
  handoff: 'handoff',
  routine: 'observation',
};
const SLOTS: Kind[] = ['identity', 'awareness', 'workspace'];
const SAVED_BY_TOOLS: Kind[] = [...SLOTS, 'entity', 'relation', 'handoff'];

type OldFrame = Pick<HookFrame, 'role' | 'source' | 'scope' | 'parent'> & {
  metadata: Pick<FrameMetadata, 'labels' | 'scripted'>;
};

function kindOfNote({ source, parent, metadata: { labels = {} } }: OldFrame): Kind {
  if (source === DOCUMENT_HOST) return 'passage';
  if (parent && labels.corrects === parent) return 'correction';
  const labelled = Object.entries(KINDS_BY_LABEL).find(([label]) => labels[label])?.[1];
  return SLOTS.find((slot) => slot === labels.slot) ?? labelled ?? 'note';
}

/** `origin` is for a frame that shows no other. */
export function inferProvenance(frame: OldFrame, origin: Origin): Provenance {
  const { role = 'note', source, scope, metadata } = frame;
  const isImported = origin !== 'hook' && IMPORTED_SOURCES.includes(source);
  const inferred = messageProvenance(role, isImported ? 'harvest' : origin, metadata.scripted);
  const kind = role === 'note' ? kindOfNote(frame) : inferred.kind;
  // `save_memory` set this label on all that it saved, even where a prefix made the text pass for a prompt.
  if (metadata.labels?.provenance) return { kind, ...SAVED_BY_AGENT };
  if (role !== 'note' || scope !== '') return { ...inferred, kind };
  if (source === 'cli' || source === 'console') return { kind, ...SAVED_BY_USER };
  if (SAVED_BY_TOOLS.includes(kind)) return { kind, ...SAVED_BY_AGENT };
  return source === 'hermes' ? { kind, origin: 'hook', author: 'agent' } : { ...inferred, kind };
}

/** What a frame that we wrote earlier says of itself or, if it says nothing that we know, what can be inferred. */
export function provenanceOf(frame: OldFrame & Partial<Provenance>, otherwise: Origin): Provenance {
  const { kind, turn, origin, author } = frame;
  return kind &&
    origin &&
    author &&
    KINDS.includes(kind) &&
    ORIGINS.includes(origin) &&
    AUTHORS.includes(author)
    ? { kind, turn: isFrameId(turn) ? turn : undefined, origin, author }
    : inferProvenance(frame, otherwise);
}
