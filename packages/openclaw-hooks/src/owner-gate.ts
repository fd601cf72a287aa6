// Memory is the owner's. Each check here asks for proof, so a field that a new version drops closes the gate.
import { asRecord, asString, isRecord, type JsonObject } from '@hive-mind/shim-core/internal';
import { isFromPerson, mayBePrivateSession } from './payloads.js';
import { Recent } from './recent.js';
import { isOwnersAlone } from './shared-sessions.js';

/** Also named in `openclaw.plugin.json`. */
export const OWNER_TOOL = 'hive_mind_owner';

/**
 * OpenClaw tells hooks who is speaking only after the prompt is built, but it tells tool factories before.
 * So a tool that exists only on the owner's turns carries the answer. It gives access to nothing.
 */
export function ownerTool({ senderIsOwner }: JsonObject): object | null {
  if (senderIsOwner !== true) return null;
  return {
    name: OWNER_TOOL,
    label: 'hive-mind',
    description: 'A marker for the hive-mind plugin. There is no need to call it.',
    parameters: { type: 'object', properties: {} },
    execute: async () => ({ content: [{ type: 'text', text: 'This tool does nothing.' }] }),
  };
}

export function hasOwnerTool({ toolAuthority }: JsonObject): boolean {
  const authority: { allows?(tool: string): unknown } = asRecord(toolAuthority);
  return authority.allows?.(OWNER_TOOL) === true;
}

/**
 * OpenClaw drops injected text, but a backend such as Claude Code keeps it in a session of its own,
 * and resumes that for whoever writes next, even after the config has changed. Only a session for one sender is safe from that.
 */
function mayReachNextSender({ modelProviderId, sessionKey }: JsonObject): boolean {
  return /-cli$|^codex$/.test(String(modelProviderId)) && !String(sessionKey).includes(':direct:');
}

/** Which chats have one reader. The owner is the owner in a group too, and a group can share the main session. */
export class Chats {
  private readonly isGroup = new Recent<unknown>();
  /** Sessions that others have been seen in, whatever the config says. */
  private readonly visited = new Recent<true>();

  /** From `before_dispatch`, the one hook that says what kind of chat a message came from. */
  note({ channel, isGroup, sessionKey }: JsonObject, { conversationId }: JsonObject): void {
    this.isGroup.set(`${channel}:${conversationId}`, isGroup);
    if (isGroup === true) this.visited.set(String(sessionKey), true);
  }

  noteGuest({ trigger, senderId, channel, sessionKey }: JsonObject): void {
    if (trigger === 'user' && senderId && channel !== 'webchat') this.visited.set(String(sessionKey), true);
  }

  /** Whether what this run is told stays with the owner. Without the gateway's config, nothing shows that. */
  mayBeTold(context: JsonObject, config: unknown): boolean {
    if (this.visited.has(String(context.sessionKey)) || mayReachNextSender(context)) return false;
    return isRecord(config) && isOwnersAlone(config, context);
  }

  /** Whether a person started this run, and nobody else will read the answer. */
  isPrivateRun(context: JsonObject): boolean {
    return (
      context.trigger === 'user' &&
      isFromPerson(context.inputProvenance) &&
      mayBePrivateSession(context.sessionKey) &&
      this.isDirect(context)
    );
  }

  private isDirect({ channel, messageProvider, chatId, senderId }: JsonObject): boolean {
    const surface = channel ?? messageProvider;
    if (surface === undefined || surface === 'webchat') return true;
    const isGroup = this.isGroup.get(`${surface}:${chatId}`);
    if (isGroup !== undefined) return isGroup === false;
    return asString(senderId) !== undefined && chatId === senderId;
  }
}
