// The server's instructions as files in the data folder, for people to copy or link into a host that reads one.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { AGENT_INSTRUCTIONS, readIfExists, writePrivateFile } from '@hive-mind/shim-core/internal';

const NAMES = ['CLAUDE.md', 'AGENTS.md', '.cursorrules', 'instructions.md'];
const MARK = '<!-- hive-mind keeps this file up to date. Remove this line to make it yours. -->';
const TEXT = `${MARK}\n\n${AGENT_INSTRUCTIONS}\n`;

/** A file without our mark is the user's, or another program's, and is left alone. */
export function writeInstructionFiles(dataDir: string): void {
  for (const path of NAMES.map((name) => join(dataDir, name))) {
    const text = readIfExists(path) ?? MARK;
    if (text.includes(MARK) && text !== TEXT) writePrivateFile(path, TEXT);
  }
}

export function removeInstructionFiles(dataDir: string): void {
  for (const path of NAMES.map((name) => join(dataDir, name))) {
    if (readIfExists(path)?.includes(MARK)) rmSync(path);
  }
}
