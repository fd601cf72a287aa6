import { CLAUDE_CODE, claudeCodePrompt, runClaudeHook } from '@hive-mind/shim-core/internal';

runClaudeHook(CLAUDE_CODE, claudeCodePrompt());
