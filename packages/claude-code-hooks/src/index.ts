export { host } from './host.js';
export { PROMPT_TOOL } from './payloads.js';
export { profile } from './profile.js';
export { CLAUDE_CODE } from './traits.js';
