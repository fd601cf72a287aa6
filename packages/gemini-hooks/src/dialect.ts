import type { ClaudeDialect } from '@hive-mind/shim-core/internal';

/** It gives no turn id, and nothing that tells a headless session from an interactive one. */
export const dialect: ClaudeDialect = { source: 'gemini' };
