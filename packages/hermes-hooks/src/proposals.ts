import { decisionsOf, type Memory } from '@hive-mind/core';
import { linesInBlock, ruleLine } from '@hive-mind/installer';
import { EVERYWHERE, summarize } from '@hive-mind/shim-core/internal';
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
  const path = memoryFile(home, 'MEMORY.md');
  const said = new Set([...readEntries(path).map(ruleLine), ...linesInBlock(path)]);
  // The file is Hermes's to read, in any folder.
  const decisions = memory.as({ kind: 'tool', host: 'hermes', ...EVERYWHERE }, () =>
    decisionsOf(memory, 'hermes', [...ended]),
  );
  return decisions.flatMap(({ id, content }) => {
    const text = summarize(content, ENTRY_CHARS);
    const isRepeat = said.has(ruleLine(text));
    said.add(ruleLine(text));

    return isRepeat || settled.has(id) ? [] : { id, profile: home, text };
  });
}
