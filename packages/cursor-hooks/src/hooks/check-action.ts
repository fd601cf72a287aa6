import { runActionHook } from '@hive-mind/engine';
import { beforeAction } from '../actions.js';

runActionHook({
  shim: 'cursor',
  translate: beforeAction,
  // Some versions give the model only the message that is meant for the user.
  respond: ({ stop }) => (stop ? { permission: 'deny', agent_message: stop, user_message: stop } : undefined),
});
