import { runPluginHook } from '@hive-mind/installer';
import { readIfExists } from '@hive-mind/shim-core/internal';
import { parse } from 'jsonc-parser';
import { cursorConfigPath } from './payloads.js';

runPluginHook(() => parse(readIfExists(cursorConfigPath())?.trimStart() ?? ''));
