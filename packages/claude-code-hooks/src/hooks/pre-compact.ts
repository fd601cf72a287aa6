import { BEFORE_COMPACTION, inDialect, runHook } from '@hive-mind/engine';
import { dialect } from '../payloads.js';

runHook(inDialect(dialect, BEFORE_COMPACTION));
