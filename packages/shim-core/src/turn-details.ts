import { encodeInProject } from './frame-encoder.js';
import { midTurnFrameId, textFingerprint, turnFrameId } from './frame-id.js';
import { shortHash } from './hash.js';
import type { Aside, Opening, TurnDetails } from './hook-event-types.js';
import type { Importance, SealedFrame } from './hook-frame.js';
import type { PrivateWords } from './private-words.js';
import type { Project } from './project.js';
import { looksBack, type Origin, roleOf, turnProvenance } from './provenance.js';
import type { Settings } from './settings.js';

/** A turn's details, redacted and ready to store. */
export interface SealedDetails extends Pick<TurnDetails, 'source' | 'sessionId' | 'verdict'> {
  project: Project;
  /** The id of the frame that opened the turn, as the transcript has it, and the fingerprint of its text. */
  turn: string;
  fingerprint?: string;
  /** The id of its reply. */
  reply?: string;
  beganAt?: string;
  frames: SealedFrame[];
}

export interface Sealing {
  project: Project;
  origin: Origin;
  hidden: PrivateWords;
  settings: Settings;
  /** Some of the session is private, or was not captured. What looks back over it could give that away. */
  hasGaps: boolean;
}

function importanceOfAside({ kind }: Aside, { importance }: SealedFrame): Importance {
  if (kind === 'prompt' || kind === 'refusal') return importance;
  return kind === 'plan' || kind === 'answer' ? 'important' : 'normal';
}

export function sealDetails(details: TurnDetails, sealing: Sealing): SealedDetails | undefined {
  const { source, sessionId, turnId, opening, verdict } = details;
  const { project, origin, hidden, settings, hasGaps } = sealing;
  const encode = (said: Opening) =>
    encodeInProject({ ...details, ...said, type: 'prompt' }, project, origin, hidden);
  const first = opening && encode(opening);
  const turn = turnId ? turnFrameId(details, turnId, 'user') : first?.id;
  if (!turn) return undefined;

  function seal(aside: Aside): SealedFrame {
    const { kind, key, earlierTurnId } = aside;
    const frame = encode(aside);
    // A host repeats a session's title in turn after turn.
    const within = kind === 'title' ? shortHash(source, sessionId) : (turn as string);
    return {
      ...frame,
      ...turnProvenance(kind, origin, details.scripted),
      id:
        kind === 'prompt'
          ? midTurnFrameId(within, frame.content)
          : shortHash(kind, within, key ?? frame.content),
      role: roleOf(kind),
      turn,
      parent: earlierTurnId && turnFrameId(details, earlierTurnId, 'user'),
      importance: importanceOfAside(aside, frame),
      metadata: { ...frame.metadata, match_by_text: undefined },
    };
  }

  const frames = [
    ...(first && opening.isUnhooked ? [first] : []),
    ...details.asides.filter(({ kind }) => kind !== 'failure' || settings.capture_failures).map(seal),
  ].filter((frame) => frame.content && !(looksBack(frame) && (hasGaps || !hidden.isEmpty)));
  if (frames.length === 0 && !verdict) return undefined;
  return {
    source,
    sessionId,
    project: { key: project.key, root: project.root },
    turn,
    fingerprint: first && textFingerprint(first),
    reply: turnId && turnFrameId(details, turnId, 'assistant'),
    beganAt: opening?.timestamp,
    verdict,
    frames,
  };
}

/** The texts in which the user may have put <private> tags. */
export const wordsOfUser = ({ opening, asides }: Pick<TurnDetails, 'opening' | 'asides'>): string[] => [
  ...(opening ? [opening.text] : []),
  ...asides.filter(({ kind }) => roleOf(kind) === 'user').map(({ text }) => text),
];
