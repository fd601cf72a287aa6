// What a frame is, and where it came from. The route that a frame takes decides this, never its text or its labels.

export const ROLES = ['user', 'assistant', 'note'] as const;
export type Role = (typeof ROLES)[number];

/** What a turn may hold beside its prompts and its reply, each with the role that it is shown under. */
const ASIDE_ROLES = {
  answer: 'user', // To the agent's question, which it quotes.
  refusal: 'user', // Words that came with a refused tool call.
  plan: 'assistant', // One that the user approved.
  recap: 'assistant',
  summary: 'assistant', // Made at a compaction.
  title: 'assistant',
  failure: 'note', // A command, its error, and what mended it.
  commit: 'note',
} as const;
export type AsideKind = keyof typeof ASIDE_ROLES;

export const KINDS = [
  'prompt',
  'reply',
  ...(Object.keys(ASIDE_ROLES) as AsideKind[]),
  'note',
  'correction', // It stands in the place of its parent.
  'passage', // A part of a document.
  'observation', // Another memory tool's routine note.
  'handoff',
  'fact', // What a model learned from its parent. It is part of that frame's turn.
  'skill',
  'identity',
  'awareness',
  'verdict', // The user has accepted or dismissed a rule of its parent's.
  'trigger', // What makes a rule of its parent's stop an action.
  'workspace',
  'entity',
  'relation',
] as const;
export type Kind = (typeof KINDS)[number];

/** `save` is the command line or the console. `unknown` is for a frame from before origins were recorded. */
export const ORIGINS = ['hook', 'save', 'tool', 'harvest', 'import', 'learn', 'unknown'] as const;
export type Origin = (typeof ORIGINS)[number];

/** `model` is one that we asked, and `agent` one that the user works with. */
export const AUTHORS = ['user', 'agent', 'script', 'model', 'unknown'] as const;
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

const ROLE_BY_KIND: Partial<Record<Kind, Role>> = { prompt: 'user', reply: 'assistant', ...ASIDE_ROLES };
export const roleOf = (kind: Kind): Role => ROLE_BY_KIND[kind] ?? 'note';

/** For any frame of a turn. */
export function turnProvenance(kind: Kind, origin: Origin, scripted = false): Provenance {
  if (roleOf(kind) !== 'user') return { kind, origin, author: 'agent' };
  return { kind, origin, author: scripted ? 'script' : 'user' };
}

/** Whether it may repeat what was said in earlier turns. Such a failure has the turn that it began in as its parent. */
export const looksBack = ({ kind, parent }: { kind: Kind; parent?: string }): boolean =>
  kind === 'recap' || kind === 'summary' || kind === 'title' || (kind === 'failure' && parent !== undefined);

/** For a message of a conversation, or a note beside one. */
export function messageProvenance(role: Role, origin: Origin, scripted = false): Provenance {
  if (role === 'note') return { kind: 'note', origin, author: 'unknown' };
  return turnProvenance(role === 'user' ? 'prompt' : 'reply', origin, scripted);
}

const SPEAKER_BY_KIND: Partial<Record<Kind, string>> = {
  answer: 'user, answering',
  refusal: 'user, refusing an action',
  plan: 'approved plan',
  recap: "assistant's recap",
  summary: "assistant's summary",
  title: 'session title',
  failure: 'tool output',
  commit: 'commit',
  fact: 'learned by a model',
  skill: 'skill',
};

/** Whom to credit when a frame is quoted. A prompt that an agent handed us is not known to be the user's. */
export function speakerOf({ kind, author }: Pick<Provenance, 'kind' | 'author'>): string {
  const role = roleOf(kind);
  if (role === 'user' && author !== 'user' && author !== 'unknown')
    return author === 'script' ? 'script' : 'note';
  return SPEAKER_BY_KIND[kind] ?? role;
}
