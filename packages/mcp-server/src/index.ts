export { callTool } from './call-tool.js';
export type { ServerOptions } from './server.js';
