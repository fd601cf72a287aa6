import { asRecord, asString, createPluginLifecycle, type EventContext } from '@hive-mind/shim-core/internal';
import { opencodeEditedFiles, opencodePrompt, opencodeTurns } from './messages.js';
import type { ChatMessage, PluginInput, ToolCall, ToolResult } from './opencode-api.js';
import { OPENCODE } from './traits.js';

const commandOf = (tool: string, args: unknown) =>
  tool === 'bash' ? asString(asRecord(args).command) : undefined;

/** What the plugin does in each of one OpenCode process's sessions. */
export class Sessions {
  private readonly lifecycle = createPluginLifecycle(OPENCODE.source);
  /** A subagent's session has no context. */
  private readonly contexts = new Map<string, EventContext | undefined>();
  private readonly parents = new Map<string, string>();
  /** The turns that this process has met, by their prompt's message id. Idle events repeat. */
  private readonly turns = new Map<string, 'asked' | 'saved'>();
  /** By call: what the model is to read with the result of an edit. */
  private readonly lockNotices = new Map<string, string>();

  constructor(private readonly input: PluginInput) {}

  /** Saves a prompt, and gives the part to add to it, if any. */
  async prompt(sessionID: string, { message, parts }: ChatMessage): Promise<ChatMessage['parts']> {
    const context = await this.contextOf(sessionID);
    const text = opencodePrompt(parts);
    if (!context || !text) return [];
    this.turns.set(message.id, 'asked');

    const result = await this.lifecycle.handle({ ...context, type: 'prompt', turnId: message.id, text });
    this.show(result.warning);
    // A part without all three ids fails the user's turn.
    const lastId = asString(parts.at(-1)?.id);
    if (!result.context || !lastId) return [];
    return [
      {
        id: `${lastId}hm`,
        sessionID,
        messageID: message.id,
        type: 'text',
        text: result.context,
        synthetic: true,
      },
    ];
  }

  /** Gives the reason to refuse the call, if a rule stops it. */
  async beforeTool({ tool, sessionID, callID }: ToolCall, args: unknown): Promise<string | undefined> {
    const action = { files: opencodeEditedFiles(tool, args), command: commandOf(tool, args) };
    const context = (action.command || action.files.length > 0) && (await this.rootContextOf(sessionID));
    if (!context) return undefined;
    const result = await this.lifecycle.handle({
      ...context,
      ...action,
      type: 'before-action',
      agentId: sessionID,
      guardsEdits: true,
    });
    this.show(result.warning);
    if (result.context) this.lockNotices.set(callID, result.context);
    return result.stop;
  }

  async afterTool(call: ToolCall, result: ToolResult): Promise<void> {
    const notice = this.lockNotices.get(call.callID) ?? (await this.hintFor(call, result));
    this.lockNotices.delete(call.callID);
    if (notice) result.output += `\n\n${notice}`;
  }

  private async hintFor(
    { tool, sessionID, args }: ToolCall,
    { output, metadata }: ToolResult,
  ): Promise<string | undefined> {
    const command = commandOf(tool, args);
    const context = command && metadata?.exit && (await this.rootContextOf(sessionID));
    return context
      ? (await this.lifecycle.handle({ ...context, type: 'failure', command, output, agentId: sessionID }))
          .context
      : undefined;
  }

  /** One idle event can end several queued turns. Earlier ones, from before this process, are left to harvest. */
  async idle(sessionID: string): Promise<void> {
    const context = await this.contextOf(sessionID);
    if (!context) return;
    const turns = opencodeTurns(
      (await this.input.client.session.messages({ path: { id: sessionID } })).data,
      context,
    );
    const saves: Promise<unknown>[] = [];
    for (const turn of turns) {
      const { turnId = '' } = turn.context;
      const state = this.turns.get(turnId) ?? (turn === turns.at(-1) ? 'asked' : undefined);
      if (state !== 'asked' || !turn.finished || !turn.reply) continue;
      this.turns.set(turnId, 'saved');
      const { files, commands } = turn;
      saves.push(
        this.lifecycle.handle({ ...context, type: 'reply', turnId, text: turn.reply.text, files, commands }),
      );
    }
    await Promise.all(saves);
  }

  async compacted(sessionID: string): Promise<void> {
    const context = await this.contextOf(sessionID);
    if (context) await this.lifecycle.handle({ ...context, type: 'compact' });
  }

  private show(message: string | undefined): void {
    if (message) this.input.client.tui?.showToast({ body: { message, variant: 'warning' } }).catch(() => {});
  }

  /** A subagent edits on behalf of the session that started it. */
  private async rootContextOf(sessionId: string): Promise<EventContext | undefined> {
    const context = await this.contextOf(sessionId);
    const parent = this.parents.get(sessionId);
    return parent ? this.rootContextOf(parent) : context;
  }

  private async contextOf(sessionId: string): Promise<EventContext | undefined> {
    if (!this.contexts.has(sessionId)) {
      const { parentID, directory, version } = asRecord(
        (await this.input.client.session.get({ path: { id: sessionId } })).data,
      );
      if (parentID) this.parents.set(sessionId, String(parentID));
      const cwd = asString(directory) ?? this.input.directory;
      this.contexts.set(
        sessionId,
        parentID ? undefined : { ...OPENCODE, sessionId, cwd, hostVersion: asString(version) },
      );
    }
    return this.contexts.get(sessionId);
  }
}
