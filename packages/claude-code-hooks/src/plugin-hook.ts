import { join } from 'node:path';
import { runPluginHook } from '@hive-mind/installer';
import { parseObject, readIfExists } from '@hive-mind/shim-core/internal';
import { claudeConfigDir } from './history.js';

// Claude Code ignores settings that are not plain JSON, and the hooks in them.
runPluginHook(() =>
  parseObject(readIfExists(join(claudeConfigDir(process.env), 'settings.json'))?.trimStart() ?? ''),
);
