import { decisionsOf, type Memory } from '@hive-mind/core';
import { mayHostRead, summarize } from '@hive-mind/shim-core/internal';
import { Ledger } from './ledger.js';
import { memoryFile, readEntries } from './mirror/memory-files.js';

/** The whole file holds 2,200. */
const ENTRY_CHARS = 200;

export interface Proposal {
  /** That of the frame which it quotes. */
  id: string;
  profile: string;
  text: string;
}

/** Entries for `MEMORY.md`, from the decisions of the profile's sessions that have ended. */
export function proposalsFor(memory: Memory, home: string): Proposal[] {
  const { ended, settled } = new Ledger(memory.dataDir, home).read();
  const said = new Set(readEntries(memoryFile(home, 'MEMORY.md')));
  return decisionsOf(memory, 'hermes', [...ended]).flatMap(({ id, content, project, project_root }) => {
    const text = summarize(content, ENTRY_CHARS);
    const isRepeat = said.has(text);
    said.add(text);
    const mayRead = mayHostRead(memory.settings, { key: project, root: project_root }, 'hermes');
    return isRepeat || settled.has(id) || !mayRead ? [] : { id, profile: home, text };
  });
}
