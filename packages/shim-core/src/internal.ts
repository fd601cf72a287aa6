// For hive-mind's own packages. Any of it may change in any release.

export { AGENT_INSTRUCTIONS, MCP_SERVER_NAME } from './agent-instructions.js';
export { CHECKING_SUFFIX } from './at-action.js';
export { createCliBridge } from './cli-bridge.js';
export { HOOK_LAUNCHER } from './cli-call.js';
export { installedCommand, quoteForShell } from './cli-hint.js';
export { dataPath, type Env, expandHome, homeDir, resolveDataDir } from './data-dir.js';
export type {
  ActionRequest,
  Audience,
  EngineBridge,
  EngineCall,
  EngineReply,
  InjectedItem,
  Injection,
  MemoryRequest,
  News,
  SessionEvent,
} from './engine-protocol.js';
export {
  CONTINUE_REQUEST,
  defuse,
  FENCE_CLOSE,
  FENCE_OPEN,
  fence,
  fenceMesh,
  MESH_CLOSE,
  MESH_OPEN,
  stripFences,
  WAKE_LINE,
  withoutExportedRules,
} from './fence.js';
export {
  encodeFrame,
  encodeInProject,
  encodeNote,
  type Note,
  sealFrame,
  sealShimFrame,
  withinCheckout,
} from './frame-encoder.js';
export { midTurnFrameId, noteFrameId, textFingerprint } from './frame-id.js';
export { beginningOf, normalizeRemote, wasCloned } from './git.js';
export { GATEWAY_VARIABLE } from './handle-event.js';
export { shortHash } from './hash.js';
export type {
  Action,
  Aside,
  BeforeActionEvent,
  EventContext,
  FailureEvent,
  HookEvent,
  HostIdentity,
  Opening,
  PromptEvent,
  ReplyEvent,
  SessionStartEvent,
  Source,
  TurnActivity,
  TurnDetails,
  TurnEvent,
  WithTranscript,
} from './hook-event-types.js';
export {
  assertHookFrame,
  type FrameMetadata,
  type HookFrame,
  IMPORTANCE_LEVELS,
  type Importance,
  InvalidFrameError,
  isFrameId,
  type Labels,
  type SealedFrame,
} from './hook-frame.js';
export { briefsAtStartAlone, type HostTraits, hasLostStart } from './host-traits.js';
export { asArray, asRecord, asString, isRecord, type JsonObject, parseObject } from './json.js';
export { createLifecycle, type HookResult, type Lifecycle } from './lifecycle.js';
export { createLogger, DAY_MS, describeError, LOG_LEVELS, type Logger, rotateLog } from './logger.js';
export { hostname } from './machine.js';
export { namesProject } from './matching.js';
export { frameOfRecord, frameTypeOf, type MemoryRecord, sourcesOf } from './memory-record.js';
export { isWithin } from './paths.js';
export { createPluginLifecycle, DATA_DIR_MARK, narrowed } from './plugin-lifecycle.js';
export { loadPlugin, rehearsePlugin } from './plugin-rehearsal.js';
export {
  type AgentReader,
  EVERYWHERE,
  loadPolicy,
  type Place,
  Policy,
  placeOfProject,
  REASONS,
  type Reader,
  type Reason,
  type SyncChoice,
  USER,
} from './policy.js';
export {
  appendPrivateLine,
  deleteFile,
  errorCode,
  ifExists,
  isHeldOpen,
  listDir,
  makePrivateDir,
  onceReleased,
  PRIVATE_DIR_MODE,
  PRIVATE_FILE_MODE,
  readIfExists,
  UNFINISHED_SUFFIX,
  writePrivateFile,
} from './private-files.js';
export { PrivateWords } from './private-words.js';
export {
  earlierProject,
  folderMadeAt,
  isEarlierProject,
  PERSONAL,
  type Project,
  partAt,
  projectStorePath,
  realPath,
  replacedSince,
  resolveProject,
} from './project.js';
export { keysOf, keysOfLinked, linksOf, mergedKey, mergedKeys } from './project-keys.js';
export { keyPassage, passageFrom, quotePassage, summarize } from './prompt-summarizer.js';
export {
  type AsideKind,
  AUTHORS,
  type Author,
  KINDS,
  type Kind,
  looksBack,
  messageProvenance,
  ORIGINS,
  type Origin,
  type Provenance,
  type Role,
  roleOf,
  SAVED_BY_AGENT,
  SAVED_BY_USER,
  speakerOf,
} from './provenance.js';
export {
  isWhollyPrivate,
  MAX_CONTENT_CHARS,
  redact,
  scrub,
  splitPrivate,
  whatIsLeftOut,
  withoutBlocks,
} from './redaction.js';
export { removeRulesFiles } from './rules-files.js';
export { type RunResult, runProcess } from './run-process.js';
export { screenAction, UNCHECKED } from './screen-action.js';
export { journalledPrivateHashes, recentPrivateHashes, SessionJournal } from './session-state.js';
export {
  listOf,
  loadSettings,
  MAX_INJECTION_BYTES,
  readSettingsFile,
  resolveSetting,
  resolveSettings,
  SETTINGS,
  type Setting,
  type Settings,
  SettingsError,
  wholeFrom,
  withPauses,
} from './settings.js';
export { sleepSync } from './sleep.js';
export {
  projectOfFrame,
  SPOOL_FORMAT,
  type SpoolEntry,
  type WithheldEntry,
  withheld,
  writeToSpool,
} from './spool.js';
export { withoutAlias } from './ssh-aliases.js';
export { givesForeignOrder, isQuestion, statementsIn, typedPart } from './statements.js';
export { answerHook, runStdinHook, type StdinHook } from './stdin-hook.js';
export { MAX_PAYLOAD_BYTES, PayloadError, readPayload, writeStdout } from './stdio.js';
export { ownStoreFolder, ownStorePath, storePathFor } from './store-path.js';
export { characterBoundary, clip, localDay, oneLine, type Span, sentences, withoutSpace } from './text.js';
export { type ListedTrigger, likelyTriggers, listedTriggers, type Trigger } from './triggers.js';
export { type SealedDetails, sealDetails, wordsOfUser } from './turn-details.js';
export { typedSentences } from './typed-text.js';
