// pi loads this as an extension, and calls its default export.
import { endOfTurn, textIn, turnsOfDialogue } from '@hive-mind/harvest';
import {
  asArray,
  asRecord,
  asString,
  createPluginLifecycle,
  type EventContext,
  type JsonObject,
} from '@hive-mind/shim-core/internal';
import { actionOf, endingOf, entryReader, PI, TYPED, typedIn } from './entries.js';
import { Inputs } from './inputs.js';

export interface Session {
  cwd: string;
  hasUI?: boolean;
  hasPendingMessages?(): boolean;
  ui?: { notify(message: string, level: 'warning'): void };
  sessionManager: { getSessionId(): string; getBranch(): JsonObject[] };
}

export type Handler = (event: JsonObject, session: Session) => Promise<JsonObject | undefined>;

interface Pi {
  on(name: string, handler: Handler): void;
  appendEntry?(type: string, data: string): void;
}

export default function extension(pi: Pi): void {
  const { handle, close } = createPluginLifecycle(PI.source);
  /** How many entries the session had before the prompt that is being answered. */
  let askedAt: number | undefined;
  const inputs = new Inputs();
  const on = (
    name: string,
    work: (context: EventContext, ...given: Parameters<Handler>) => Promise<unknown>,
  ) =>
    pi.on(name, async (event, session) => {
      // A throw before a tool call would refuse that call.
      try {
        const { cwd, hasUI, sessionManager } = session;
        const context = { ...PI, sessionId: sessionManager.getSessionId(), cwd, scripted: hasUI === false };
        return ((await work(context, event, session)) || undefined) as JsonObject | undefined;
      } catch {
        return undefined;
      }
    });

  on('session_start', async (context, { reason }) => {
    await handle({
      ...context,
      type: 'session-start',
      reason: reason === 'new' ? 'clear' : reason === 'resume' ? reason : 'new',
    });
  });
  on('input', async (_, input, session) => inputs.add(input, session.hasPendingMessages?.() ?? false));
  on('message_start', async (_, { message }) => {
    const { role, content } = asRecord(message);
    if (role !== 'user') return;
    const sent = typedIn(textIn(content));
    const typed = inputs.take(sent);
    if (typed !== sent) pi.appendEntry?.(TYPED, typed);
  });
  on('before_agent_start', async (context, { prompt }, { sessionManager, ui }) => {
    askedAt = sessionManager.getBranch().length;
    const text = inputs.typedFor(typedIn(asString(prompt) ?? ''));
    const { context: content, warning } = await handle({ ...context, type: 'prompt', text });
    if (warning) ui?.notify(warning, 'warning');
    return content && { message: { customType: 'hive-mind', content, display: false } };
  });
  on('agent_settled', async (context, _, { sessionManager }) => {
    const turns = turnsOfDialogue(sessionManager.getBranch().slice(askedAt).map(entryReader()), context);
    const ended = askedAt === undefined ? turns.slice(-1) : turns;
    askedAt = sessionManager.getBranch().length;
    for (const [at, turn] of ended.entries()) {
      // A prompt that was queued during the run fires no event of its own.
      if (at > 0)
        await handle({ ...context, type: 'prompt', text: turn.prompts[0]?.text ?? '', captureOnly: true });
      await handle({
        ...context,
        ...endOfTurn([turn], undefined),
        type: 'reply',
        text: turn.reply?.text ?? '',
      });
    }
  });
  on('tool_call', async (context, call) => {
    const { stop } = await handle({
      ...context,
      ...actionOf(call.toolName, call.input),
      type: 'before-action',
    });
    return stop && { block: true, reason: stop };
  });
  on('tool_result', async (context, event) => {
    const [{ command }, { output, hasPassed }] = [actionOf(event.toolName, event.input), endingOf(event)];
    const text =
      command &&
      hasPassed === false &&
      (await handle({ ...context, type: 'failure', command, output })).context;
    return text && { content: [...asArray(event.content), { type: 'text', text: `\n\n${text}` }] };
  });
  // Either may take the briefing out of the model's context.
  for (const name of ['session_compact', 'session_tree'])
    on(name, async (context) => void (await handle({ ...context, type: 'compact' })));
  on('session_shutdown', async (context, { reason }) => {
    if (reason !== 'reload') await handle({ ...context, type: 'break', isLast: true });
    // The next session loads us afresh.
    close();
  });
}
