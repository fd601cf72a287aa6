import type { Env } from '@hive-mind/shim-core/internal';

/** The Markdown files in which a host keeps what its model has chosen to remember. */
export interface MemoryFiles {
  /** The folder that holds them all. */
  root(env: Env): string;
  /** Matches a file's name, which is its path from that folder, with forward slashes. */
  names: RegExp;
  /** One splitter serves a whole harvest, so it may keep what it has looked up. */
  splitter(env: Env): (text: string, name: string) => MemoryPart[];
}

/** As much of a file as belongs to one project. */
export interface MemoryPart {
  text: string;
  title?: string;
  /** The folders that it draws on. It is filed under the first. */
  folders: string[];
  /** With no folder, it is about the user, and not about a project whose folder is unknown. */
  isPersonal?: boolean;
  /** The ids of the sessions that it was made from, as far as it names them. */
  sessions: string[];
  /** Milliseconds, if it is older than its file. */
  time?: number;
}
