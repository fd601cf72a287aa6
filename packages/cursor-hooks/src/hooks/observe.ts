import { runHook } from '@hive-mind/engine';
import { cursorEvent } from '../payloads.js';

// Serves every event that has nothing to say back.
runHook({ shim: 'cursor', translate: cursorEvent });
