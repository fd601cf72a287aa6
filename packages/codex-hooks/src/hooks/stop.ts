import { inDialect, runHook } from '@hive-mind/engine';
import { asString } from '@hive-mind/shim-core/internal';
import { dialect } from '../dialect.js';
import { codexTurnActivity } from '../history.js';

runHook(
  inDialect(dialect, {
    translate: (context, payload) => ({
      ...context,
      ...codexTurnActivity(asString(payload.transcript_path), context.turnId, context.cwd),
      type: 'reply',
      text: asString(payload.last_assistant_message) ?? '',
    }),
  }),
);
