// What a frame is, and where it came from. The route that a frame takes decides this, never its text or its labels.

export const ROLES = ['user', 'assistant', 'note'] as const;
export type Role = (typeof ROLES)[number];

export const KINDS = [
  'prompt',
  'reply',
  'note',
  'correction', // It stands in the place of its parent.
  'passage', // A part of a document.
  'observation', // Another memory tool's routine note.
  'handoff',
  'skill',
  'identity',
  'awareness',
  'workspace',
  'entity',
  'relation',
] as const;
export type Kind = (typeof KINDS)[number];

/** `save` is the command line or the console. `unknown` is for a frame from before origins were recorded. */
export const ORIGINS = ['hook', 'save', 'tool', 'harvest', 'import', 'unknown'] as const;
export type Origin = (typeof ORIGINS)[number];

export const AUTHORS = ['user', 'agent', 'script', 'unknown'] as const;
export type Author = (typeof AUTHORS)[number];

export interface Route {
  origin: Origin;
  author: Author;
}

export interface Provenance extends Route {
  kind: Kind;
  /** The id of the prompt that opened its turn. The store fills it in for that prompt and for its reply. */
  turn?: string;
}

export const SAVED_BY_USER: Route = { origin: 'save', author: 'user' };
export const SAVED_BY_AGENT: Route = { origin: 'tool', author: 'agent' };

export const roleOf = (kind: Kind): Role =>
  kind === 'prompt' ? 'user' : kind === 'reply' ? 'assistant' : 'note';

/** For a message of a conversation, or a note beside one. */
export function messageProvenance(role: Role, origin: Origin, scripted = false): Provenance {
  if (role === 'user') return { kind: 'prompt', origin, author: scripted ? 'script' : 'user' };
  return role === 'assistant'
    ? { kind: 'reply', origin, author: 'agent' }
    : { kind: 'note', origin, author: 'unknown' };
}

/** Whom to credit when a frame is quoted. A prompt that an agent handed us is not known to be the user's. */
export const speakerOf = ({ role, author }: { role: Role; author: Author }): Role =>
  role === 'user' && author === 'agent' ? 'note' : role;
