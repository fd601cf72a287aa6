// The payloads that several hosts share: `session_id` and `cwd` in, and `hookSpecificOutput` out.
import {
  type Action,
  asArray,
  asRecord,
  asString,
  type EventContext,
  type FailureEvent,
  type HookEvent,
  type HookResult,
  type HostIdentity,
  type JsonObject,
  PayloadError,
  type PromptEvent,
  type ReplyEvent,
  type SessionStartEvent,
  type StdinHook,
  type WithTranscript,
} from '@hive-mind/shim-core/internal';

export type DialectContext = EventContext & WithTranscript & { turnId?: string };

export interface Dialect extends HostIdentity {
  /** What this host says beyond the session and the folder. It may name another host as the sender. */
  details?(payload: JsonObject): Partial<DialectContext>;
  /** It reads `additionalContext` only at the top of an answer. */
  hasContextOnTop?: boolean;
  /** For payloads that another program sends to this host's hooks. */
  guest?: { isSender(payload: JsonObject): boolean; translate(payload: JsonObject): HookEvent | undefined };
}

export interface DialectHook {
  translate(context: DialectContext, payload: JsonObject): HookEvent | undefined;
  /** The event's name, if it can inject. Any other must print nothing: at the end of a turn, output restarts the model. */
  injectsAs?: string;
  /** It serves a subagent's events too, as its parent session's. */
  inSubagents?: boolean;
}

function contextOf({ source, traits, details }: Dialect, payload: JsonObject): DialectContext {
  const sessionId = asString(payload.session_id);
  if (!sessionId) throw new PayloadError('the payload has no session_id');
  const cwd = asString(payload.cwd) ?? asString(asArray(payload.workspace_roots)[0]) ?? '';
  return { source, traits, sessionId, cwd, ...details?.(payload) };
}

function responseOf(
  { hasContextOnTop }: Dialect,
  hookEventName: string,
  { context, warning, stop }: HookResult,
): object | undefined {
  if (stop)
    return {
      hookSpecificOutput: { hookEventName, permissionDecision: 'deny', permissionDecisionReason: stop },
    };
  if (!context && !warning) return undefined;
  return {
    systemMessage: warning,
    additionalContext: hasContextOnTop && context,
    hookSpecificOutput: context && { hookEventName, additionalContext: context },
  };
}

/** The hook as a host of this dialect calls it. */
export function inDialect(dialect: Dialect, { translate, injectsAs, inSubagents }: DialectHook): StdinHook {
  return {
    shim: dialect.source,
    translate(payload) {
      if (dialect.guest?.isSender(payload)) return dialect.guest.translate(payload);
      // A subagent's task arrives as a prompt, under its parent's session.
      return payload.agent_id && !inSubagents ? undefined : translate(contextOf(dialect, payload), payload);
    },
    respond: (result) => (injectsAs ? responseOf(dialect, injectsAs, result) : undefined),
  };
}

const REASONS: SessionStartEvent['reason'][] = ['clear', 'resume', 'compact', 'fork'];

export const SESSION_START: DialectHook = {
  translate: (context, { source }) => ({
    ...context,
    type: 'session-start',
    reason: REASONS.find((reason) => reason === source),
  }),
  injectsAs: 'SessionStart',
};

/** `promptIn` gives nothing if the event is not for words of the user's. */
export function atPrompt(
  injectsAs: string,
  promptIn: (payload: JsonObject) => Pick<PromptEvent, 'text' | 'isPlan' | 'captureOnly'> | undefined,
): DialectHook {
  return {
    injectsAs,
    translate(context, payload) {
      const prompt = promptIn(payload);
      return prompt && { ...context, ...prompt, type: 'prompt' };
    },
  };
}

type Ending = Omit<ReplyEvent, keyof EventContext | 'type'>;

/** `stop_hook_active` says that another hook has made the model go on. */
export const atReply = (endingOf: (payload: JsonObject, context: DialectContext) => Ending): DialectHook => ({
  translate: (context, payload) => ({
    ...context,
    ...endingOf(payload, context),
    type: 'reply',
    continued: payload.stop_hook_active === true,
  }),
});

/** Output here would go to the summariser, so the briefing returns with the event after. */
export const BEFORE_COMPACTION: DialectHook = { translate: (context) => ({ ...context, type: 'compact' }) };

export const BREAK: DialectHook = { translate: (context) => ({ ...context, type: 'break' }) };

export const SESSION_END: DialectHook = {
  translate: (context) => ({ ...context, type: 'break', isLast: true }),
};

/** Before a tool call, in a subagent too. `guardsEdits` adds the warning of other peers' locks. */
export function beforeAction(
  actionOf: (payload: JsonObject) => Action,
  { guardsEdits = false } = {},
): DialectHook {
  return {
    inSubagents: true,
    injectsAs: 'PreToolUse',
    translate: (context, payload) => ({
      ...context,
      ...actionOf(payload),
      type: 'before-action',
      agentId: asString(payload.agent_id),
      guardsEdits,
    }),
  };
}

/** After a command. `outputOf` gives nothing unless it has failed, or may have. */
export function afterFailure(
  injectsAs: string,
  outputOf: (payload: JsonObject) => Pick<FailureEvent, 'output' | 'mayHavePassed'> | undefined,
): DialectHook {
  return {
    inSubagents: true,
    injectsAs,
    translate(context, payload) {
      const [command = '', failed] = [asString(asRecord(payload.tool_input).command), outputOf(payload)];
      return (
        failed && { ...context, ...failed, type: 'failure', command, agentId: asString(payload.agent_id) }
      );
    },
  };
}
