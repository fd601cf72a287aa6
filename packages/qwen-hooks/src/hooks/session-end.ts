import { inDialect, runHook, SESSION_END } from '@hive-mind/engine';
import { dialect } from '../dialect.js';

runHook(inDialect(dialect, SESSION_END));
