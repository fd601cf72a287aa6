import { CLAUDE_CODE, runClaudeHook, SESSION_START } from '@hive-mind/shim-core/internal';

runClaudeHook(CLAUDE_CODE, SESSION_START);
