// What a source other than a host's own history implements. `readers.ts` lists them.
// Readers run in `reader-thread.cjs`, so a library that one imports costs no other command anything.
import type { Env, Importance, Labels, Project } from '@hive-mind/shim-core/internal';
import type { Input } from './input.js';

export interface FormatReader {
  /** For `--source`. Its frames give it as their host, and those with no other place go to `source:<name>`. */
  name: string;
  /** Most files would pass for this format, so it is asked after every other, the hosts' included. */
  isFallback?: boolean;
  /** It is downloaded with attachments and account files, which are not to be taken for documents. */
  isExport?: boolean;
  /** The files and folders that a harvest with no argument looks through. */
  roots?(env: Env): string[];
  /** Whether a file under those roots is worth opening, going by its path. */
  isCandidate?(path: string): boolean;
  /** Downloads an address that the user named. Any reader may then recognise the result. */
  fetch?(url: URL): Promise<Input>;
  /** By content, which nearly always means `input.head`. */
  recognises(input: Input): boolean | Promise<boolean>;
  /** Throws a `UserError` that names the input and the cause if it cannot go on. What came before is kept. */
  read(input: Input): Iterable<Item> | AsyncIterable<Item>;
}

export type Item = Conversation | Notes | Skipped | Problem;

/** Where something belongs, unless the user says otherwise. */
export interface Belonging {
  /** The folder that the work was done in. It gives the project, and exclusions apply to it. */
  cwd?: string;
  /** For a source that names a project but no folder, or has personal memories. */
  project?: Project;
}

export interface Conversation extends Belonging {
  kind: 'conversation';
  /** The same in every export of it. */
  id: string;
  title?: string;
  /** The messages' ids are unique across the source, so a message is known whichever conversation it turns up in. */
  idsStandAlone?: boolean;
  /** Whole, and in order. */
  messages: Message[];
}

export interface Message {
  role: 'user' | 'assistant';
  text: string;
  /** Only if it is the same in every export. Without one, a message is known by its text. */
  id?: string;
  /** Milliseconds, from `parseTime`. It defaults to that of the message before, else the first given, else the input's. */
  time?: number;
  files?: string[];
  commands?: string[];
}

/** Texts that stand alone: the passages of a document, or another tool's memories. */
export interface Notes extends Belonging {
  kind: 'notes';
  /** Becomes their session: a document's name or URL, or the other tool's session. */
  id: string;
  title?: string;
  /** They are all of a document, and replace what it held before. With no origin it goes to the current project. */
  isDocument?: boolean;
  /** The folder of a document's file. Exclusions apply to it, but it does not choose the project. */
  folder?: string;
  notes: { text: string; kind?: 'observation'; time?: number; importance?: Importance; labels?: Labels }[];
}

/** Left out on purpose. The summary adds up each reason, so it must not vary: "tool calls and their output". */
export interface Skipped {
  kind: 'skipped';
  reason: string;
  count?: number;
}

/** One part could not be read, and the rest goes on. The message is a sentence that names the input. */
export interface Problem {
  kind: 'problem';
  message: string;
  /** The file must be saved again, so the command fails even if the first part was imported. */
  isFailure?: boolean;
}
