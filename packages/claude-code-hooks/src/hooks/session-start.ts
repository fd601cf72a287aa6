import { inDialect, runHook, SESSION_START } from '@hive-mind/engine';
import { dialect } from '../payloads.js';

runHook(inDialect(dialect, SESSION_START));
