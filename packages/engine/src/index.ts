export { answerCall, answerPromptCall } from './answer.js';
export {
  afterFailure,
  atPrompt,
  atReply,
  BEFORE_COMPACTION,
  BREAK,
  beforeAction,
  type Dialect,
  type DialectHook,
  inDialect,
  SESSION_END,
  SESSION_START,
} from './dialect.js';
export type { HostProfile, KeptFile, PromptTool } from './host-profile.js';
export { engineBridge, HOOK_FEATURES, runActionHook, runEngine, runHook, runPromptHook } from './run-hook.js';
