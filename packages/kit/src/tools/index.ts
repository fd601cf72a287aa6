// An entry of its own, so that only a command which runs tools loads the schemas.

export * from './guards.js';
export { clearNotes, saveNamedNote } from './named-notes.js';
export { offsetArgument, partOf } from './paging.js';
export * from './tool.js';
export { createWorkspace, workspacesOf } from './workspaces.js';
