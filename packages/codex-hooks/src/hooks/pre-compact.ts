import { BEFORE_COMPACTION, runClaudeHook } from '@hive-mind/shim-core/internal';
import { dialect } from '../dialect.js';

runClaudeHook(dialect, BEFORE_COMPACTION);
