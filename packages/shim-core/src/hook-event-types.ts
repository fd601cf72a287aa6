import type { HostTraits } from './host-traits.js';
import type { AsideKind } from './provenance.js';

/** The name of a host. */
export type Source = string;

export interface EventContext {
  source: Source;
  traits?: HostTraits;
  sessionId: string;
  /** The folder the conversation is about; empty when the host has none open. */
  cwd: string;
  /** The URL of that folder's git remote at the time, when history knows it. */
  remote?: string;
  /** Any others that it has open. */
  otherFolders?: string[];
  /** ISO 8601. Defaults to now. */
  timestamp?: string;
  hostVersion?: string;
  /** Nobody is at the keyboard: a script started the host. */
  scripted?: boolean;
  /** Short facts that are kept with the frame, such as the channel that a message came by. */
  labels?: Record<string, string>;
}

/** What a turn did, without any output. */
export interface TurnActivity {
  files?: string[];
  commands?: string[];
}

/** Something that was said or done within a turn. A `prompt` here is one that no hook may have seen. */
export interface Aside {
  kind: AsideKind | 'prompt';
  text: string;
  timestamp?: string;
  /** Names one whose text can grow. Any other is known by its text. */
  key?: string;
  /** The id of the turn that it began in, if that is not its own. */
  earlierTurnId?: string;
}

/** What only a transcript tells of a turn. */
export interface TurnDetails extends EventContext {
  type: 'details';
  turnId?: string;
  /** What opened it. Its text finds the turn where a hook was given no id. */
  opening?: Opening;
  asides: Aside[];
  /** `undone`: the user rewound to before it. `not typed`: another agent opened it, as if it were the user. */
  verdict?: 'undone' | 'not typed';
}

export interface Opening extends Pick<PromptEvent, 'text' | 'timestamp' | 'isPlan'> {
  /** The host may have fired no hook for it. */
  isUnhooked?: boolean;
}

export interface WithTranscript {
  /** Reads the latest turns. It is called only when they may hold something new. */
  readDetails?(): TurnDetails[];
}

export interface SessionStartEvent extends EventContext, WithTranscript {
  type: 'session-start';
  /**
   * `clear`: it is new, and takes the place of one that has ended. `compact`: the model has lost what it was told.
   * `fork`: it still holds its parent's briefing.
   */
  reason?: 'new' | 'clear' | 'resume' | 'compact' | 'fork';
}

export interface PromptEvent extends EventContext, WithTranscript {
  type: 'prompt';
  text: string;
  /** It is the agent's own plan, which the host sends as a prompt once the user has approved it. */
  isPlan?: boolean;
  /** The host's name for the turn, shared by the prompt and its reply. */
  turnId?: string;
  /** It was sent while the model was working on `turnId`. Only history can tell; live, the store finds out. */
  midTurn?: boolean;
  /** It is too late to add anything to this prompt, so nothing is recalled. */
  captureOnly?: boolean;
}

export interface ReplyEvent extends EventContext, TurnActivity, WithTranscript {
  type: 'reply';
  text: string;
  turnId?: string;
  /** With no turn id: what opened the turn, for a host whose transcript knows that better than its prompt hook. */
  opening?: Opening;
  /** With no turn id: this replaces the last reply, because another hook made the model go on. */
  continued?: boolean;
  /** When the context was last compacted, for a host that says so only in its transcript. */
  compactedAt?: string;
  /** The branch at the time, when history knows it. Defaults to the one checked out. */
  branch?: string;
}

/** Something that the running turn did, for a host that does not say so with the reply. */
export interface ActivityEvent extends EventContext, TurnActivity {
  type: 'activity';
}

/** A session's whole transcript, for a mode in which the host fires no turn events. Only what is new is stored. */
export interface HistoryEvent extends EventContext {
  type: 'history';
  messages: TurnEvent[];
  /** The session has ended. */
  isLast?: boolean;
}

/** The turn or the session is over, and no reply will come. */
export interface BreakEvent extends EventContext, WithTranscript {
  type: 'break';
  /** It is the session that has ended. */
  isLast?: boolean;
}

/** The host is about to compact the model's context. */
export interface CompactEvent extends EventContext {
  type: 'compact';
}

/** What a tool call is about to do. */
export interface Action {
  /** A shell's command line. */
  command?: string;
  /** The files that it edits: absolute, or relative to `cwd`. */
  files?: string[];
}

export interface InSubagent {
  /** A subagent has a context of its own, so what its parent was told is new to it. */
  agentId?: string;
}

/** The model is about to act. A rule's trigger may stop it. */
export interface BeforeActionEvent extends EventContext, Action, InSubagent {
  type: 'before-action';
  /** Also warn of other peers' locks on the files. That never stops anything. */
  guardsEdits?: boolean;
}

/** The edit guard alone, for a host that can tell the model of a lock only after the edit. */
export interface BeforeEditEvent extends EventContext {
  type: 'before-edit';
  /** Absolute, or relative to `cwd`. */
  files: string[];
}

/** A command has failed. The result says what mended the same error before. */
export interface FailureEvent extends EventContext, InSubagent {
  type: 'failure';
  command: string;
  /** It is matched, and never stored. */
  output: string;
  /** The host does not say how the command ended, so only a line that names an error counts. */
  mayHavePassed?: boolean;
}

export type TurnEvent = PromptEvent | ReplyEvent;
export type HookEvent =
  | SessionStartEvent
  | TurnEvent
  | ActivityEvent
  | HistoryEvent
  | BreakEvent
  | CompactEvent
  | BeforeActionEvent
  | BeforeEditEvent
  | FailureEvent;

/** What all of one host's events have in common. */
export type HostIdentity = Required<Pick<EventContext, 'source' | 'traits'>>;
