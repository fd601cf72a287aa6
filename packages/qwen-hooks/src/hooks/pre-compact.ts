import { BEFORE_COMPACTION, inDialect, runHook } from '@hive-mind/engine';
import { dialect } from '../dialect.js';

runHook(inDialect(dialect, BEFORE_COMPACTION));
