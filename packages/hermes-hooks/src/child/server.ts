import { engineBridge } from '@hive-mind/engine';
import {
  createLifecycle,
  createLogger,
  describeError,
  type EventContext,
  type HookEvent,
  type HookResult,
  type Lifecycle,
  type Logger,
  narrowed,
} from '@hive-mind/shim-core/internal';
import { isLocalPlatform, isOwnersTurn, isRemotePlatform } from '../access.js';
import { Ledger } from '../ledger.js';
import { hermesActivity, hermesPrompt, hermesText, isBackgroundReview } from '../messages.js';
import { Mirror } from '../mirror/mirror.js';
import { noteWrite } from '../mirror/writes.js';
import { recoverMissedTurns } from '../recovery.js';
import { readStateDb } from '../state-db.js';
import { HERMES } from '../traits.js';
import { parseRequest, type Request } from './request.js';

/** With `failed`, the plugin notes the session, to be read from `state.db` later. */
type Answer = HookResult & { failed?: boolean };

function contextOf({ sessionId, cwd, scripted, platform }: Request): EventContext {
  const labels = isLocalPlatform(platform) ? undefined : { channel: platform };
  return { ...HERMES, sessionId, cwd, scripted, labels };
}

function toolEventOf(request: Request): HookEvent | undefined {
  const {
    files,
    commands: [command],
  } = hermesActivity(request.tools);
  const context = contextOf(request);
  if (request.event === 'action') return { ...context, type: 'before-action', files, command };
  if (request.event === 'edit') return { ...context, type: 'before-edit', files };
  return request.event === 'failure'
    ? { ...context, type: 'failure', command: command ?? '', output: hermesText(request.message) }
    : undefined;
}

/** Turns the plugin's requests into events, for those turns that are the user's own. */
export class HermesServer {
  private readonly lifecycle: Lifecycle;

  private readonly log: Logger;
  /** The profile of each session that has had a turn of the user's and has not ended. */
  private readonly open = new Map<string, string>();
  private mayHaveMissed = true;
  private hasHadGuests = false;

  constructor(private readonly dataDir: string) {
    this.lifecycle = createLifecycle({ shim: 'hermes', dataDir, bridge: engineBridge() });
    this.log = createLogger(dataDir, 'hermes');
  }

  /** Never rejects. */
  async answer(line: string): Promise<Answer> {
    const request = parseRequest(line);
    try {
      return await this.handle(request);
    } catch (error) {
      this.log.error(describeError(error), { event: request.event });
      return { failed: true };
    }
  }

  /** What no hook need wait for. */
  async catchUp(): Promise<void> {
    if (!this.mayHaveMissed) return;
    this.mayHaveMissed = false;
    try {
      await recoverMissedTurns(this.dataDir);
    } catch (error) {
      this.log.error(describeError(error), { event: 'recovery' });
    }
  }

  /** `hermes -z` exits without ending its session. */
  close(): void {
    for (const sessionId of this.open.keys()) this.end(sessionId);
  }

  private async handle(request: Request): Promise<Answer> {
    const { event, home, platform, sender, sessionId } = request;
    if (event === 'start') return this.start(request);
    if (event === 'end') return this.end(sessionId);
    const atTool = toolEventOf(request);
    const wanted = atTool && narrowed(atTool, this.dataDir);
    if (atTool && !wanted) return {};

    const chatType = () => readStateDb(home, (db) => db.session(sessionId)?.chat_type) ?? undefined;
    const isOwners = isOwnersTurn({ platform, sender, chatType }, this.dataDir);
    this.hasHadGuests ||= !isOwners && isRemotePlatform(platform) && event === 'prompt';
    // Nothing says whose a subagent is, so it is the user's only if no one else has spoken to this Hermes.
    if (wanted && platform === 'subagent' && !this.hasHadGuests) return this.lifecycle.handle(wanted);
    if (!isOwners) return {};
    // A background review is no turn of the user's, but what it writes is drawn from them.
    if (event === 'write') noteWrite(this.dataDir, request);
    else if (isBackgroundReview(request.opening)) return {};
    else if (event === 'prompt') return this.prompt(request);
    else if (event === 'reply') return this.reply(request);
    else if (wanted) return this.lifecycle.handle(wanted);
    return {};
  }

  private async start(request: Request): Promise<Answer> {
    new Mirror(this.dataDir, request.home).sync();
    // Nothing can be injected here, and no sender is named, so a remote session begins with its first prompt.
    if (isLocalPlatform(request.platform))
      await this.lifecycle.handle({ ...contextOf(request), type: 'session-start' });
    return {};
  }

  private async prompt(request: Request): Promise<Answer> {
    const { home, sessionId, turnId, message, summary } = request;
    const context = contextOf(request);
    this.open.set(sessionId, home);
    const ledger = new Ledger(this.dataDir, home);
    if (summary && !ledger.read().summaries.has(`${sessionId} ${summary}`)) {
      ledger.record({ summary: `${sessionId} ${summary}` });
      await this.lifecycle.handle({ ...context, type: 'compact' });
    }
    // Hermes attaches our context only to a prompt that is plain text.
    const captureOnly = typeof message !== 'string';
    return this.lifecycle.handle({
      ...context,
      type: 'prompt',
      turnId,
      text: hermesPrompt(message),
      captureOnly,
    });
  }

  private reply(request: Request): Promise<Answer> {
    const { turnId, message, tools } = request;
    this.mayHaveMissed = true;
    const reply = { turnId, text: hermesText(message), ...hermesActivity(tools) };
    return this.lifecycle.handle({ ...contextOf(request), ...reply, type: 'reply' });
  }

  /** Its decisions become proposals. Only its id is kept, so that a frame forgotten since is not proposed. */
  private end(sessionId: string): Answer {
    const home = this.open.get(sessionId);
    this.open.delete(sessionId);
    if (home) new Ledger(this.dataDir, home).record({ ended: sessionId });
    return {};
  }
}
