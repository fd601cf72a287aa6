import { cursorEvent, hasOurCursorHooks, isCursorPayload } from '@hive-mind/cursor-hooks/payloads';
import { atPrompt, type Dialect, type DialectHook, inDialect, type PromptTool } from '@hive-mind/engine';
import { latestDetails } from '@hive-mind/harvest';
import { asString, type JsonObject } from '@hive-mind/shim-core/internal';
import { folderOf, senderOf } from './sender.js';
import { CLAUDE_CODE } from './traits.js';
import { isScriptedEntrypoint, latestTurns } from './turns.js';
import { planIn, typedWords } from './typed-words.js';

const ownDetails = (payload: JsonObject) => ({
  turnId: asString(payload.prompt_id),
  scripted: isScriptedEntrypoint(process.env.CLAUDE_CODE_ENTRYPOINT),
  readDetails: payload.transcript_path
    ? () => latestDetails(latestTurns(payload.transcript_path))
    : undefined,
});

export const dialect: Dialect = {
  ...CLAUDE_CODE,
  details(payload) {
    const source = senderOf(payload, process.env);
    if (source === CLAUDE_CODE.source) return ownDetails(payload);
    return { source, traits: {}, cwd: folderOf(payload, process.env), turnId: asString(payload.prompt_id) };
  },
  // Cursor runs the hooks in Claude Code's config too.
  guest: {
    isSender: isCursorPayload,
    translate: (payload) => (hasOurCursorHooks() ? undefined : cursorEvent(payload)),
  },
};

export const claudeCodePrompt = ({ captureOnly = false } = {}): DialectHook =>
  atPrompt('UserPromptSubmit', (payload) => {
    const typed = typedWords(asString(payload.prompt) ?? '');
    const plan = planIn(typed)?.plan;
    return typed ? { text: plan ?? typed, isPlan: plan !== undefined, captureOnly } : undefined;
  });

/** That hook on the warm path. Claude Code lets a model call only the tools that are listed, and this is not. */
export const PROMPT_TOOL: PromptTool = {
  name: 'prompt_hook',
  fields: ['session_id', 'prompt_id', 'agent_id', 'cwd', 'prompt'],
  modelCallMark: 'claudecode/toolUseId',
  // The server knows its client, and offers this to no other.
  hook: (options) => inDialect({ ...CLAUDE_CODE, details: ownDetails }, claudeCodePrompt(options)),
};
