import { shortHash } from './hash.js';
import type { EventContext } from './hook-event-types.js';
import type { HookFrame } from './hook-frame.js';
import type { Role } from './provenance.js';
import { withoutSpace } from './text.js';

export function turnFrameId({ source, traits, sessionId }: EventContext, turnId: string, role: Role): string {
  return shortHash('turn', source, traits?.turnIdsUniqueAlone ? '' : sessionId, turnId, role);
}

type Message = Pick<HookFrame, 'source' | 'scope' | 'role' | 'content'>;

/** The same for every time these words were said in this session. */
export function textFingerprint({ source, scope, role = 'note', content }: Message): string {
  return shortHash('text', source, scope, role, withoutSpace(content));
}

/** For a message whose turn has no name: the moment tells two sayings of the same words apart. */
export function momentFrameId(message: Message, timestamp: string): string {
  return shortHash('moment', textFingerprint(message), timestamp);
}

export function noteFrameId(project: string, content: string): string {
  return shortHash('note', project, content);
}

/** For a prompt sent while the model was working, which hosts report under the running turn's id. */
export function midTurnFrameId(promptId: string, content: string): string {
  return shortHash('mid-turn', promptId, withoutSpace(content));
}
