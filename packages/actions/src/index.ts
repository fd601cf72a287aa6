export { armedRules, whyTriggersIdle } from './armed-rules.js';
export { failuresWhere, lessonsOf, sameFailures, signatureIn } from './failures.js';
export { holdsUpTrigger } from './guarded-frames.js';
export { serveAction } from './serve.js';
export { previewTrigger, setTrigger, suggestedTrigger, type TriggerPreview } from './set-trigger.js';
