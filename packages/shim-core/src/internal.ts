// For hive-mind's own packages. Any of it may change in any release.

export { AGENT_INSTRUCTIONS, MCP_SERVER_NAME } from './agent-instructions.js';
export { createCliBridge } from './cli-bridge.js';
export { installedCommand, quoteForShell } from './cli-hint.js';
export { dataPath, type Env, expandHome, homeDir, resolveDataDir } from './data-dir.js';
export * from './dialects/claude.js';
export * from './dialects/claude-code.js';
export * from './dialects/cursor.js';
export * from './dialects/openclaw.js';
export { embedEngine } from './embedded-bridge.js';
export * from './engine-protocol.js';
export { defuse, FENCE_OPEN, fence, fenceMesh, MESH_CLOSE, MESH_OPEN } from './fence.js';
export * from './frame-encoder.js';
export { midTurnFrameId, noteFrameId, textFingerprint } from './frame-id.js';
export { normalizeRemote, wasCloned } from './git.js';
export { shortHash } from './hash.js';
export type {
  EventContext,
  HookEvent,
  KnownSource,
  ReplyEvent,
  Source,
  TurnActivity,
  TurnEvent,
} from './hook-event-types.js';
export * from './hook-frame.js';
export { traitsOf } from './host-traits.js';
export { findSignal } from './importance-classifier.js';
export { asArray, asRecord, asString, isRecord, type JsonObject, parseObject } from './json.js';
export { createLifecycle, type HookResult, type Lifecycle } from './lifecycle.js';
export { createLogger, DAY_MS, describeError, LOG_LEVELS, type Logger, rotateLog } from './logger.js';
export { hostname } from './machine.js';
export { namesProject } from './matching.js';
export { frameOfRecord, frameTypeOf, type MemoryRecord } from './memory-record.js';
export { PEER_VARIABLE } from './mesh-link.js';
export type { MeshAnswer, MeshCursor, MeshTold, MeshVisit } from './mesh-protocol.js';
export { createPluginLifecycle, DATA_DIR_MARK, guardsEdits, loadPlugin } from './plugin-lifecycle.js';
export * from './policy.js';
export * from './private-files.js';
export { PERSONAL, type Project, realPath, resolveProject } from './project.js';
export { keysOf, keysOfLinked, linksOf, mergedKey } from './project-keys.js';
export { keyPassage, passageFrom, quotePassage, summarize } from './prompt-summarizer.js';
export * from './provenance.js';
export { isWhollyPrivate, MAX_CONTENT_CHARS, redact, scrub } from './redaction.js';
export { removeRulesFiles } from './rules-files.js';
export { runProcess } from './run-process.js';
export { SessionJournal } from './session-state.js';
export * from './settings.js';
export {
  projectOfFrame,
  SPOOL_FORMAT,
  type SpoolEntry,
  type WithheldEntry,
  withheld,
  writeToSpool,
} from './spool.js';
export { answerHook, runStdinHook, type StdinHook } from './stdin-hook.js';
export { MAX_PAYLOAD_BYTES, readPayload, sleepSync } from './stdio.js';
export { ownStoreFolder, ownStorePath, projectStorePath, storePathFor } from './store-path.js';
export { characterBoundary, clip, oneLine, type Span, sentences, withoutSpace } from './text.js';
