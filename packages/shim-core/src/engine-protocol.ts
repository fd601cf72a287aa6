import type { Action, FailureEvent, SessionStartEvent, TurnActivity } from './hook-event-types.js';
import type { HostTraits } from './host-traits.js';
import type { JsonObject } from './json.js';
import type { Project } from './project.js';
import type { Span } from './text.js';

/** Who an injection is for, and what they already know. */
export interface Audience {
  host: string;
  sessionId: string;
  project: Project;
  /** Where the session works. By default, the project's checkout. */
  folder?: string;
  /** Frames that are in the model's context already. */
  seen: string[];
  /** The session's own turns from this time on are in its context too. */
  ownTurnsSince: number;
  /** Where the host looks for the project's instructions. */
  instructionFiles?: HostTraits['instructionFiles'];
}

export type Survey = Pick<Audience, 'host' | 'project' | 'folder'>;

/** A passage that was injected. Records hold these and never the text, so forgetting a frame leaves no copy. */
export interface InjectedItem extends Span {
  id: string;
  heading?: string;
  /** The id of an earlier frame that this one reverses, or of the later one that reverses it. */
  replaces?: string;
  replacedBy?: string;
  /** What the line is, where its speaker does not say: "asked for in 4 sessions". */
  remark?: string;
  /** The words of the frame that the remark is about, if not the whole passage. */
  clause?: Span;
  /** A model learned it, and the user had accepted it by then. */
  isAccepted?: boolean;
  /** It was told at a tool call: a rule that stopped it, or what mended its error. */
  atAction?: 'stop' | 'hint';
  /** For a stop: the rule's key, which all its sayings share. */
  rule?: string;
  /** The names in it that the checkout no longer has. */
  gone?: Span[];
  /** Its session's commits never reached this branch. */
  isUnmerged?: boolean;
  /** For what a prompt recalled: its turn's score, and the bar that the best turn had to reach. */
  match?: { score: number; bar: number };
}

/** `seen` is what this agent has been told at earlier tool calls. */
export type ActionRequest =
  | { op: 'check-action'; audience: Audience; action: Action }
  | { op: 'hint'; audience: Audience; failure: Pick<FailureEvent, 'command' | 'output' | 'mayHavePassed'> };

export type MemoryRequest =
  | ActionRequest
  /** With `ended`, that session is over. With `survey`, that project's facts are held against its checkout. */
  | { op: 'drain'; ended?: { host: string; sessionId: string }; survey?: Survey }
  | { op: 'compact' }
  | { op: 'brief'; audience: Audience; maxBytes: number }
  /** It only reads. With `briefingBytes`, a briefing comes first. */
  | { op: 'recall'; audience: Audience; maxBytes: number; prompt: string; briefingBytes?: number };

/** What is happening in a session, without any of its words. The activity is done, or about to be. */
export interface SessionEvent extends TurnActivity {
  moment: 'start' | 'prompt' | 'before-edit' | 'reply' | 'end';
  reason?: SessionStartEvent['reason'];
  host: string;
  traits: HostTraits;
  sessionId: string;
  cwd: string;
  project: Project;
  /** Whether its model can be told anything now. */
  listens?: boolean;
  /** The session is being briefed. */
  isOpening?: boolean;
  /** The prompt has words of the user's own. */
  isTyped?: boolean;
  scripted?: boolean;
}

/** A hook makes at most one call. Memory answers the request and, beside it, the mesh hears of the event. */
export interface EngineCall {
  request?: MemoryRequest;
  event?: SessionEvent;
}

export interface Injection {
  text: string;
  items: InjectedItem[];
}

export interface News {
  /** Fenced, for the model. */
  text?: string;
  /** The id under which the mesh keeps that text. */
  id?: string;
  /** For the user. */
  warning?: string;
  /** A line for the session's journal, to be written only once the news has reached the hook. */
  delivered?: JsonObject;
  /** Why there is none, in words that are fit for a log. */
  failure?: string;
}

export interface EngineReply {
  injection?: Injection;
  news?: News;
  /** Something that the user must mend, though the call went well. It is fit for a log. */
  fault?: string;
}

/** How the lifecycle reaches the engine: in this process, or through another. */
export interface EngineBridge {
  call(call: EngineCall): Promise<EngineReply>;
}
