import { runActionHook } from '@hive-mind/engine';
import { actionOf } from '../actions.js';
import { cursorContext } from '../payloads.js';

runActionHook({
  shim: 'cursor',
  translate: (payload) => ({ ...actionOf(payload), ...cursorContext(payload), type: 'before-action' }),
  // Some versions give the model only the message that is meant for the user.
  respond: ({ stop }) => (stop ? { permission: 'deny', agent_message: stop, user_message: stop } : undefined),
});
