import { inDialect, runHook, SESSION_START } from '@hive-mind/engine';
import { dialect } from '../dialect.js';

runHook(inDialect(dialect, SESSION_START));
