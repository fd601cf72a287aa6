// OpenCode calls every export of this file as a plugin, so it has only the one.
import type { Plugin } from './opencode-api.js';
import { Sessions } from './sessions.js';

/** Longer than the CLI is given, so it ends only a wait on OpenCode itself. */
const DEADLINE_MS = 4000;

/** A throw here would end the user's turn, and a hang would hold it. */
function safely<Result>(work: () => Promise<Result>): Promise<Result | undefined> {
  return new Promise((resolve) => {
    const timer = setTimeout(() => resolve(undefined), DEADLINE_MS);
    void (async () => work())()
      .then(resolve, () => resolve(undefined))
      .finally(() => clearTimeout(timer));
  });
}

export default {
  id: 'hive-mind',
  async server(input) {
    const sessions = new Sessions(input);
    const pending = new Set<Promise<unknown>>();
    const inBackground = (work: () => Promise<void>) => {
      const task = safely(work).finally(() => pending.delete(task));
      pending.add(task);
    };

    return {
      async 'chat.message'(input, output) {
        const added = await safely(() => sessions.prompt(input.sessionID, output));
        if (added?.length) output.parts.push(...added);
      },
      async 'tool.execute.before'(call, output) {
        const stop = await safely(() => sessions.beforeTool(call, output.args));
        // Here a throw refuses only the call, and the model is given its message.
        if (stop) throw new Error(stop);
      },
      async 'tool.execute.after'(call, output) {
        await safely(() => sessions.afterTool(call, output));
      },
      async event({ event }) {
        if (event?.type === 'session.idle')
          inBackground(() => sessions.idle(String(event.properties.sessionID)));
        if (event?.type === 'session.compacted')
          inBackground(() => sessions.compacted(String(event.properties.sessionID)));
      },
      // Nothing waits for a bus event, and `opencode run` exits right after the last.
      async dispose() {
        await Promise.all(pending);
      },
    };
  },
} satisfies Plugin;
