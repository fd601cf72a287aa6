import type { Importance } from './hook-frame.js';
import type { Role } from './provenance.js';
import { inCueForm, statementsIn } from './statements.js';

const ACKNOWLEDGING = new Set(
  "^ , ok okay done sure yes no got it noted understood will do thanks thank you you're welcome problem sounds good all set great on".split(
    ' ',
  ),
);

function isAcknowledgement(text: string): boolean {
  const words = text.length < 80 ? inCueForm(text.replaceAll('.', ',')).split(' ') : [text];
  return words.every((word) => word === '' || ACKNOWLEDGING.has(word));
}

export function classifyImportance(text: string, role: Role): Importance {
  if (role === 'assistant') return isAcknowledgement(text) ? 'normal' : 'important';
  const kinds = statementsIn(text).map(({ kind }) => kind);
  if (kinds.length === 0) return 'temporary';
  return kinds.includes('rule') ? 'critical' : 'important';
}
