import { runClaudeHook, SESSION_START } from '@hive-mind/shim-core/internal';
import { dialect } from '../dialect.js';

runClaudeHook(dialect, SESSION_START);
