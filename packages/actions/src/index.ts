export { holdsUpTrigger } from './guarded-frames.js';
export { serveAction } from './serve.js';
export { previewTrigger, setTrigger, suggestedTrigger, type TriggerPreview } from './set-trigger.js';
