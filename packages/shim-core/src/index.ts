// The public library. README.md describes every value here; hive-mind's own packages use `internal.ts`.
export { type CliBridge, type CliBridgeOptions, createCliBridge } from './cli-bridge.js';
export { encodeFrame } from './frame-encoder.js';
export type * from './hook-event-types.js';
export type { HookFrame, Importance, SealedFrame } from './hook-frame.js';
export { classifyImportance } from './importance-classifier.js';
export { createLifecycle, type HookResult, type Lifecycle, type LifecycleOptions } from './lifecycle.js';
export { summarize } from './prompt-summarizer.js';
export type { Author, Kind, Origin, Role } from './provenance.js';
export { redact } from './redaction.js';
export { BridgeError } from './retry-bridge.js';
export { runStdinHook, type StdinHook } from './stdin-hook.js';
export { resolveWorkspace, type Workspace } from './store-path.js';
