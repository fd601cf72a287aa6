import { findSignal, type Kind, PERSONAL, type SealedFrame } from '@hive-mind/shim-core/internal';

/** The other kinds wait to be recalled, or have a heading of their own in a briefing. */
const STATING_KINDS: Kind[] = ['prompt', 'answer', 'refusal', 'reply', 'note', 'correction', 'handoff'];

/** Whether a briefing may quote the frame, and under which heading. What an agent wrote is never a rule, nor is a handoff. */
export function standingOf({
  content,
  kind,
  role,
  author,
  importance,
  metadata,
}: SealedFrame): 'rule' | 'decision' | null {
  if (importance === 'temporary' || !STATING_KINDS.includes(kind)) return null;
  const isRule =
    importance === 'critical' ||
    (role === 'note' && (metadata.project === PERSONAL || findSignal(content, role)));
  if (isRule) return author === 'agent' || kind === 'handoff' ? 'decision' : 'rule';
  if (role === 'assistant') return findSignal(content, role) ? 'decision' : null;
  return role === 'note' || importance === 'important' ? 'decision' : null;
}
