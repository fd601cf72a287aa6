import { inDialect, runPromptHook } from '@hive-mind/engine';
import { claudeCodePrompt, dialect } from '../payloads.js';

runPromptHook(inDialect(dialect, claudeCodePrompt()));
