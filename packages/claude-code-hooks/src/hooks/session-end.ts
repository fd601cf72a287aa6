import { BREAK, inDialect, runHook } from '@hive-mind/engine';
import { dialect } from '../payloads.js';

runHook(inDialect(dialect, BREAK));
