import { findSignal, PERSONAL, type SealedFrame } from '@hive-mind/shim-core/internal';
import { DOCUMENT_HOST } from '../store/sessions.js';

/** Whether a briefing may quote the frame, and under which heading. */
export function standingOf({
  content,
  role,
  importance,
  source,
  metadata,
}: SealedFrame): 'rule' | 'decision' | null {
  // A skill is long, and of use only for its own task, so it waits to be recalled.
  if (importance === 'temporary' || metadata.labels?.skill_id) return null;
  // A document's "always" is not the user's rule, and another tool's routine notes come by the thousand.
  if (source === DOCUMENT_HOST || metadata.labels?.routine) return null;
  // Identity and awareness have headings of their own.
  if (metadata.labels?.slot) return null;
  if (importance === 'critical' || (metadata.project === PERSONAL && role === 'note')) return 'rule';
  if (role === 'assistant') return findSignal(content, role) ? 'decision' : null;
  if (role === 'note') return findSignal(content, role) ? 'rule' : 'decision';
  return importance === 'important' ? 'decision' : null;
}
