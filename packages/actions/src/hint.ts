import { compose, type Memory, type Quote, readFailure, standInsOf, viewsFor } from '@hive-mind/core';
import type { ActionRequest, Injection } from '@hive-mind/shim-core/internal';
import { lessonsOf, sameFailures, signatureIn } from './failures.js';

const HEADING = 'An earlier session met this same error';
const MEND_CHARS = 500;
const MAX_BYTES = 1500;

/** What mended the same error the last time, unless this agent has been told of it. */
export function hintFor(
  memory: Memory,
  { audience, failure }: Extract<ActionRequest, { op: 'hint' }>,
): Injection | undefined {
  const signature = signatureIn(failure.output, failure);
  if (signature.length === 0) return undefined;
  const views = viewsFor(memory, audience, { linked: true });
  const same = sameFailures(views, signature);
  if (same.some(({ id }) => audience.seen.includes(id))) return undefined;

  const corrected = standInsOf(views, same);
  const earlier = same
    .filter(
      (record) =>
        !corrected.has(record) &&
        !(record.host === audience.host && record.session_id === audience.sessionId),
    )
    .map((record) => ({ record, ...readFailure(record.content) }));
  // That it once passed by itself is worth saying only if nothing is known to have mended it.
  const mended =
    earlier.find(({ mend }) => mend.length > 0) ?? earlier.find(({ mendAt }) => mendAt !== undefined);
  if (!mended) return undefined;
  const { record, mendAt = 0 } = mended;
  const quotes: Quote[] = [
    { record, locate: () => mendAt },
    ...lessonsOf(views, record)
      .slice(0, 1)
      .map((lesson) => ({ record: lesson, locate: () => 0 })),
  ];
  const groups = quotes.map((quote): Quote[] => [{ ...quote, heading: HEADING, atAction: 'hint' }]);
  return compose({ groups, maxPassageChars: MEND_CHARS, maxBytes: MAX_BYTES, dataDir: memory.dataDir });
}
