export { sessionLines, wholeSession } from './session.js';
export { findSession, latestSessions, storyOf } from './sessions.js';
