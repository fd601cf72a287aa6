import { BREAK, inDialect, runHook } from '@hive-mind/engine';
import { dialect } from '../dialect.js';

runHook(inDialect(dialect, BREAK));
