import { runPluginHook } from '@hive-mind/installer';
import { cursorConfigPath, readIfExists } from '@hive-mind/shim-core/internal';
import { parse } from 'jsonc-parser';

runPluginHook(() => parse(readIfExists(cursorConfigPath())?.trimStart() ?? ''));
