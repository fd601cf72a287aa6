import type { MeshAnswer, MeshVisit } from './mesh-protocol.js';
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
}

/** A passage that was injected. Records hold these and never the text, so forgetting a frame leaves no copy. */
export interface InjectedItem extends Span {
  id: string;
  heading?: string;
  /** The id of an earlier frame that this one reverses, or of the later one that reverses it. */
  replaces?: string;
  replacedBy?: string;
  /** For what a prompt recalled: its turn's score, and the bar that the best turn had to reach. */
  match?: { score: number; bar: number };
}

type StoreRequest =
  /** Nothing but the visit. */
  | { op: 'none' }
  | { op: 'drain' }
  | { op: 'compact' }
  | { op: 'brief'; audience: Audience; maxBytes: number }
  /** It only reads. With `briefingBytes`, a briefing comes first. */
  | { op: 'recall'; audience: Audience; maxBytes: number; prompt: string; briefingBytes?: number };

export type EngineRequest = StoreRequest & { visit?: MeshVisit };

export interface Injection {
  text: string;
  items: InjectedItem[];
}

export interface EngineReply {
  injection?: Injection;
  mesh?: MeshAnswer;
}

/** How the lifecycle reaches the store: in this process, or through the CLI. */
export interface EngineBridge {
  request(request: EngineRequest): Promise<EngineReply>;
}

export interface Engine {
  serve(dataDir: string, request: EngineRequest): EngineReply;
}
