import type { Memory } from '@hive-mind/core';
import { type Project, SessionJournal } from '@hive-mind/shim-core/internal';
import { HOST_PROFILES } from './hosts.js';

/** An agent that runs a command may repeat what it was told in private. Its host's variable names the session. */
export function withoutPrivateWords({ dataDir }: Memory, here: Project, text: string): string {
  return HOST_PROFILES.reduce((masked, { id, traits }) => {
    const session = traits?.sessionVariable && process.env[traits.sessionVariable];
    return session ? new SessionJournal(dataDir, id, session).privateWords(here).maskRaw(masked) : masked;
  }, text);
}
