import { compose, type Memory, type Quote, readFailure, standInsOf, viewsFor } from '@hive-mind/core';
import type { ActionRequest, Injection } from '@hive-mind/shim-core/internal';
import { lessonsOf, sameFailures, signatureIn } from './failures.js';
import { readShell } from './shell.js';

type Failing = Extract<ActionRequest, { op: 'hint' }>['failure'];

const HEADING = 'An earlier session met this same error';
const MEND_CHARS = 500;
const MAX_BYTES = 1500;

const SETTINGS_FILE = /(?:\.(?:jsonc?|toml|ya?ml|ini|lock|mod)|\.config\.\w+|[ /]\.[\w.-]+|file)$/;
const ONLY_LOOKS = /^(?:ls|cat|head|tail|grep|rg|find|wc|pwd|cd|echo|which|git (?:status|diff|log|show))\b/;

/** An edit of some other source file mended that file's fault, and says nothing of this one. */
function mayHelp(step: string, { command = '', output }: Failing): boolean {
  if (step.startsWith('ran '))
    return !readShell(step.slice('ran '.length)).commands.every((words) => ONLY_LOOKS.test(words.join(' ')));
  return SETTINGS_FILE.test(step) || `${command} ${output}`.includes(step.replace(/^edited |.*\//g, ''));
}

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
    earlier.find(({ mend }) => mend.some((step) => mayHelp(step, failure))) ??
    (earlier.some(({ mend }) => mend.length > 0)
      ? undefined
      : earlier.find(({ mendAt }) => mendAt !== undefined));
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
