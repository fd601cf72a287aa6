import {
  asArray,
  asRecord,
  asString,
  type EventContext,
  type HookResult,
  type JsonObject,
  type Lifecycle,
} from '@hive-mind/shim-core/internal';
import { Chats, hasOwnerTool } from './owner-gate.js';
import {
  mayBePrivateSession,
  openClawAction,
  openClawActivity,
  openClawFinalReply,
  openClawLabels,
  openClawStateDir,
} from './payloads.js';
import { Recent } from './recent.js';
import { OPENCLAW } from './traits.js';

/** One message and its answer. A retry or a model fallback fires the hooks again for the same run. */
interface Run {
  /** As it was typed. Later hooks show it with every plugin's additions. */
  prompt?: string;
  isOwners?: boolean;
  captured?: Promise<HookResult>;
  /** Set once its model may be told the user's memory. A tool call's own context does not name the folder. */
  told?: EventContext;
}

function sessionOf({
  sessionId,
  workspaceDir,
  channel,
  messageProvider,
}: JsonObject): EventContext | undefined {
  const id = asString(sessionId);
  if (!id) return undefined;
  const labels = openClawLabels(openClawStateDir(process.env), channel ?? messageProvider);
  return { ...OPENCLAW, sessionId: id, cwd: asString(workspaceDir) ?? '', labels };
}

/** Turns OpenClaw's hooks into lifecycle events, for the owner's private turns alone. */
export class Turns {
  readonly chats = new Chats();
  private readonly runs = new Recent<Run>();

  constructor(private readonly lifecycle: Lifecycle) {}

  /** The first phase of building a prompt, in which nothing says who sent it. */
  notePrompt({ currentUserMessage, prompt }: JsonObject, context: JsonObject): void {
    const { run } = this.privateTurn(context) ?? {};
    if (run) run.prompt ??= asString(currentUserMessage ?? prompt);
  }

  /** The second phase, in which the turn's tools do. */
  async recall(
    event: JsonObject,
    context: JsonObject,
    config: unknown,
  ): Promise<{ prependContext: string } | undefined> {
    if (!hasOwnerTool(context)) return undefined;
    this.notePrompt(event, context);
    const captureOnly = !this.chats.mayBeTold(context, config);
    const recalled = await this.admit(context, { captureOnly });
    const { run, event: session } = this.privateTurn(context) ?? {};
    if (run) run.told = captureOnly ? undefined : session;
    // An earlier attempt may have recalled for another model.
    return recalled?.context && !captureOnly ? { prependContext: recalled.context } : undefined;
  }

  /** A tool policy or a backend can skip the second phase. The owner's turn is then still captured. */
  async confirmSender({ senderIsOwner }: JsonObject, context: JsonObject): Promise<void> {
    if (senderIsOwner === true) await this.admit(context, { captureOnly: true });
    else this.chats.noteGuest(context);
  }

  async checkTool(
    { toolName, params, runId }: JsonObject,
    context: JsonObject,
  ): Promise<{ block: true; blockReason: string } | undefined> {
    const session = this.runs.get(`${context.sessionId}:${runId ?? context.runId}`)?.told;
    const action = openClawAction(toolName, params);
    const { stop } =
      session && action ? await this.lifecycle.handle({ ...session, ...action, type: 'before-action' }) : {};
    return stop ? { block: true, blockReason: stop } : undefined;
  }

  async end({ messages }: JsonObject, context: JsonObject): Promise<void> {
    const { run, event } = this.privateTurn(context) ?? {};
    if (!run?.isOwners || !event) return;
    const history = asArray(messages).map(asRecord);
    const sincePrompt = history.slice(history.findLastIndex(({ role }) => role === 'user') + 1);
    const text = openClawFinalReply(sincePrompt.findLast(({ role }) => role === 'assistant') ?? {});
    if (text)
      await this.lifecycle.handle({ ...event, ...openClawActivity(sincePrompt), type: 'reply', text });
  }

  /** The model is losing the conversation, to a compaction or to `/new`, which keeps the session's id. */
  async compact(context: JsonObject): Promise<void> {
    const session = mayBePrivateSession(context.sessionKey) && sessionOf(context);
    if (session) await this.lifecycle.handle({ ...session, type: 'compact' });
  }

  private admit(context: JsonObject, options: { captureOnly: boolean }): Promise<HookResult> | undefined {
    const { run, event } = this.privateTurn(context) ?? {};
    if (!run || !event) return undefined;
    run.isOwners = true;
    if (run.prompt)
      run.captured ??= this.lifecycle.handle({ ...event, ...options, type: 'prompt', text: run.prompt });
    return run.captured;
  }

  private privateTurn(context: JsonObject) {
    const session = sessionOf(context);
    const turnId = asString(context.runId);
    if (!session || !turnId || !this.chats.isPrivateRun(context)) return undefined;
    // A web client chooses its own run ids.
    const key = `${session.sessionId}:${turnId}`;
    const run = this.runs.get(key) ?? {};
    this.runs.set(key, run);
    return { run, event: { ...session, turnId } };
  }
}
