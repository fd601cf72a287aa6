export {
  editableWorkspace,
  ownViews,
  reachableViews,
  readableViews,
  readableWorkspace,
  requireReadable,
  requireSetting,
  workspaceForSaving,
  writableWorkspace,
} from './guards.js';
export { agentSaving, clearNotes, saveNamedNote } from './named-notes.js';
export { offsetArgument, partOf } from './paging.js';
export {
  type Caller,
  defineTool,
  described,
  integer,
  shortText,
  sourceOf,
  type Tool,
  type ToolContext,
  workspaceArgument,
} from './tool.js';
export { createWorkspace, workspacesOf } from './workspaces.js';
