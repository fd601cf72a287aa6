import { BEFORE_COMPACTION, CLAUDE_CODE, runClaudeHook } from '@hive-mind/shim-core/internal';

runClaudeHook(CLAUDE_CODE, BEFORE_COMPACTION);
