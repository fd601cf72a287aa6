import { inDialect, runPromptHook } from '@hive-mind/engine';
import { claudeCodePrompt, dialect } from '../payloads.js';

// On the warm path. The MCP server recalls, and this keeps the prompt whatever becomes of the server.
runPromptHook(inDialect(dialect, claudeCodePrompt({ captureOnly: true })));
