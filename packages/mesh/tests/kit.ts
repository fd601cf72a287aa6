import { randomUUID } from 'node:crypto';
import { HOST_PROFILES } from '@hive-mind/cli';
import { answerCall } from '@hive-mind/engine';
import { createLifecycle, resolveProject } from '@hive-mind/shim-core/internal';
import { onTestFinished, vi } from 'vitest';
import { box } from '#testing/isolate';
import { folderAt } from '#testing/memory';
import { withMesh } from '../src/open-mesh';
import { joinAs, listPeers } from '../src/peers';

export const shop = () => box.folder('shop');

export const inMesh = (work, cwd = shop()) => withMesh(box.dataDir, resolveProject(cwd), work);

/** Calls one of the library's functions as a peer, on a database opened for that alone. */
export const as =
  (name, cwd = shop()) =>
  (action, ...args) =>
    inMesh((mesh) => action(mesh, joinAs(mesh, name), ...args), cwd);

export const statuses = () => Object.fromEntries(inMesh(listPeers).map(({ name, status }) => [name, status]));

export function wait(minutes) {
  const then = Date.now() + minutes * 60_000;
  vi.setSystemTime(then);
  onTestFinished(() => vi.useRealTimers());
}

/** A host's session, on the real lifecycle and engine. Each method gives what was injected. */
export function session(source = 'claude-code', cwd = shop(), sessionId = randomUUID()) {
  const bridge = { call: async (call) => answerCall(folderAt(box.dataDir), call) };
  const traits = HOST_PROFILES.find(({ id }) => id === source)?.traits;
  const lifecycle = createLifecycle({ shim: source, dataDir: box.dataDir, bridge });
  let turnId: string | undefined;
  const handle = (event) => lifecycle.handle({ source, traits, sessionId, cwd, turnId, ...event });
  const fire = async (event) => (await handle(event)).context ?? '';
  return {
    id: sessionId,
    handle,
    start: (reason?) => fire({ type: 'session-start', reason }),
    prompt(text = 'ok') {
      turnId = randomUUID();
      return fire({ type: 'prompt', text });
    },
    reply: (activity = {}) => fire({ type: 'reply', text: 'ok', ...activity }),
  };
}

export async function started(...args) {
  const one = session(...args);
  await one.start();
  return one;
}

/** The lines of news in an injection. */
export const news = (text) =>
  (text.split('[hive-mind mesh begins]')[1] ?? '')
    .split('\n')
    .flatMap((line) => (line.startsWith('- ') ? line.slice(2) : []));
