import { cursorEvent, runStdinHook } from '@hive-mind/shim-core/internal';

// Serves every event that has nothing to say back.
void runStdinHook({ shim: 'cursor', translate: cursorEvent });
