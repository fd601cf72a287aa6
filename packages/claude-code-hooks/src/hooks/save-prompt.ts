import { CLAUDE_CODE, claudeCodePrompt, runClaudeHook } from '@hive-mind/shim-core/internal';

// On the warm path. The MCP server recalls, and this keeps the prompt whatever becomes of the server.
runClaudeHook(CLAUDE_CODE, claudeCodePrompt({ captureOnly: true }));
