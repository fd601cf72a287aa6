import { inDialect, runHook } from '@hive-mind/engine';
import { asString } from '@hive-mind/shim-core/internal';
import { claudeTurnActivity } from '../history.js';
import { dialect } from '../payloads.js';

runHook(
  inDialect(dialect, {
    translate: (context, payload) => ({
      ...context,
      ...claudeTurnActivity(asString(payload.transcript_path), context.turnId),
      type: 'reply',
      text: asString(payload.last_assistant_message) ?? '',
      continued: payload.stop_hook_active === true,
    }),
  }),
);
