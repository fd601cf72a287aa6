// A month of made-up work. It is played through the real lifecycle, so what the pictures show injected really was.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { HOST_PROFILES } from '@hive-mind/cli';
import { answerCall } from '@hive-mind/engine';
import {
  acknowledge,
  acquireLock,
  createHandoff,
  createTask,
  joinAs,
  listPeers,
  type Peer,
  sendMessage,
  type TaskStatus,
  tagPeer,
  updateTask,
  withMesh,
} from '@hive-mind/mesh';
import {
  createLifecycle,
  DAY_MS,
  type EngineBridge,
  type HookEvent,
  resolveProject,
} from '@hive-mind/shim-core/internal';
import { folderAt, openAsUser } from '#testing/memory';
import { REPO, type Sandbox } from '../../../scripts/testing/sandbox.js';

// A bundle gives the sources their `require`, and tsx does not.
Object.assign(globalThis, { require: createRequire(join(REPO, 'packages/core/package.json')) });

interface Turn {
  user: string;
  assistant: string;
  files?: string[];
  commands?: string[];
}

export const HOSTS = ['claude-code', 'codex', 'claude-code', 'cursor', 'codex', 'claude-code', 'gemini'];
const HISTORIES = ['subscription-billing', 'cloud-platform', 'storefront'];
const MINUTE_MS = 60_000;

const SYNC_TURN = {
  user: 'Keep the wishlist across devices for people who are signed in.',
  assistant: 'That needs a table of its own. I have drafted the migration.',
};
const SHARE_TURN = {
  user: 'Can a wishlist be shared by link? Just sketch it.',
  assistant: 'Yes, with a read-only page under an unguessable id.',
};
const LAST_SESSION: Turn[] = [
  {
    user: 'The wishlist drawer has a dropdown that opens behind it. What did we do about z-index last time?',
    assistant:
      'The same cause: the menu is portalled to `body`, below the drawer. I moved it onto the layer scale.\n\n```ts\n// Floating content sits above any modal.\nconst menu = style({ zIndex: layers.popover });\n```',
    files: ['packages/ui/src/menu/menu.css.ts'],
    commands: ['pnpm test --filter ui'],
  },
  { user: 'Lovely. Run the tests and push it.', assistant: 'All 214 pass. Pushed to `main`.' },
];

async function playSession(box: Sandbox, source: string, cwd: string, turns: Turn[], startAt: number) {
  const bridge: EngineBridge = { call: async (call) => answerCall(folderAt(box.dataDir), call) };
  const traits = HOST_PROFILES.find(({ id }) => id === source)?.traits;
  const lifecycle = createLifecycle({ shim: source, bridge, dataDir: box.dataDir });
  const session = { source, traits, sessionId: startAt.toString(36), cwd };
  const events = turns.flatMap(({ user, assistant, ...activity }, index): HookEvent[] => [
    { ...session, turnId: `${startAt}-${index}`, type: 'prompt', text: user },
    { ...session, turnId: `${startAt}-${index}`, type: 'reply', text: assistant, ...activity },
  ]);
  const { now } = Date;
  for (const [index, event] of [{ ...session, type: 'session-start' } as const, ...events].entries()) {
    const shift = startAt + index * 2 * MINUTE_MS - now();
    Date.now = () => now() + shift;
    await lifecycle.handle({ ...event, timestamp: new Date(Date.now()).toISOString() });
    Date.now = now;
  }
}

function fillMesh(box: Sandbox, cwd: string): void {
  const memory = openAsUser(box.dataDir);
  withMesh(box.dataDir, resolveProject(cwd), (open) => {
    const [first, second, third] = ['claude-code', 'codex', 'cursor'].map((host) => {
      const peer = listPeers(open).findLast((each) => each.host === host);
      return joinAs(open, peer?.name ?? host);
    }) as [Peer, Peer, Peer];
    const task = (title: string, peer: Peer, status?: TaskStatus, note?: string) => {
      const { id } = createTask(open, first, { title, priority: status ? 0 : title.length % 4 });
      if (status) updateTask(open, peer, id, { status, note });
    };
    tagPeer(open, second, ['ui']);
    task('Move menus onto the layer scale', second, 'done');
    task('Keep the wishlist across devices', first, 'running');
    task('Share a wishlist by link', third, 'blocked', 'Waiting for the wishlist table from #2.');
    task('Show prices in wishlist rows', second, 'review');
    task('Email when a saved item is back in stock', first);
    task('Add an empty state for the drawer', first);
    acquireLock(open, first, 'apps/shop/db/schema.ts', { reason: 'adding the wishlist table' });
    acquireLock(open, second, 'port:3000', { reason: 'visual tests', ttlMs: 5 * MINUTE_MS });
    sendMessage(open, first, { to: 'all', text: 'I am changing the schema. Pull before you migrate.' });
    acknowledge(open, second);
    sendMessage(open, third, {
      to: first.name,
      text: 'Will a wishlist have a public id?',
      question: true,
    });
    const notes = { done: 'The drawer and its rows.', left: 'Keyboard focus after removing an item.' };
    createHandoff(open, memory, second, { ...notes, files: ['apps/shop/components/wishlist.tsx'] });
  });
  memory.close();
}

export async function fillWithSamples(box: Sandbox): Promise<void> {
  const sessions = HISTORIES.flatMap((name) => {
    const { projects } = JSON.parse(
      readFileSync(join(REPO, `scripts/eval/histories/tuning/${name}.json`), 'utf8'),
    );
    const cwd = box.repo(name, `https://example.com/fernhollow/${name}.git`);
    const own: { turns: Turn[] }[] = projects[0].sessions;
    return own.map(({ turns }, index) => ({ cwd, turns, age: 29 * (1 - index / own.length) ** 1.3 }));
  }).sort((a, b) => b.age - a.age);
  for (const [index, { cwd, turns, age }] of sessions.entries()) {
    const startAt = Date.now() - age * DAY_MS + (index % 5) * 47 * MINUTE_MS;
    await playSession(box, HOSTS[index % HOSTS.length] ?? '', cwd, turns, Math.round(startAt));
  }
  const shop = box.path('storefront');
  await playSession(box, 'claude-code', shop, [SYNC_TURN], Date.now() - 25 * MINUTE_MS);
  await playSession(box, 'cursor', shop, [SHARE_TURN], Date.now() - 20 * MINUTE_MS);
  await playSession(box, 'codex', shop, LAST_SESSION, Date.now() - 13 * MINUTE_MS);
  fillMesh(box, shop);
}
