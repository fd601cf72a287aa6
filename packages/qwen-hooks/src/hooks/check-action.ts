import { beforeAction, inDialect, runActionHook } from '@hive-mind/engine';
import { actionOf } from '../actions.js';
import { dialect } from '../dialect.js';

runActionHook(inDialect(dialect, beforeAction(actionOf)));
