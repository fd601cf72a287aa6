import { Cluster, PASSWORD } from '../../../packages/sync/tests/server/cluster.js';
import type { ServerRows } from '../../testing/kept-home.js';
import { Sandbox } from '../../testing/sandbox.js';
import { Machine } from './machine.js';
import { ERASED, REMEMBERED } from './texts.js';

/** A password that is in the URL would be saved in `server.json`. */
const WITH_PASSWORD = { env: { PGPASSWORD: PASSWORD } };

const sync = (machine: Machine, ...args: string[]) => machine.hiveMind(['sync', ...args], WITH_PASSWORD);

function workAtTheDesk(desk: Machine, url: string): void {
  desk.hiveMind(['install', 'codex', '--no-mcp']);
  desk.turn('codex', 'at-the-desk', { prompt: REMEMBERED.pulledPrompt, reply: REMEMBERED.pulledReply });
  desk.hiveMind(['remember', REMEMBERED.pulledNote]);
  desk.tool('save_memory', { content: REMEMBERED.pulledAgentsNote });
  sync(desk, 'init', url, '--name', 'desk');
  sync(desk, 'now');
}

function syncAndGoOn(laptop: Machine, url: string): void {
  laptop.hiveMind(['remember', REMEMBERED.unsynced], { cwd: laptop.box.path('blog') });
  const { ids } = laptop.hiveMind(['remember', ERASED.forgottenSinceSync]);
  sync(laptop, 'init', url, '--name', 'laptop');
  sync(laptop, 'exclude', 'blog');
  sync(laptop, 'include', 'source:claude-ai');
  sync(laptop, 'now');

  // The server hears of neither of these, nor of anything later.
  laptop.hiveMind(['remember', REMEMBERED.unsent]);
  laptop.hiveMind(['forget', ...ids]);
}

async function rowsOf(cluster: Cluster, database: string): Promise<ServerRows> {
  const rows = async (table: string, order: string) =>
    (
      await cluster.query(database, `SELECT to_json(t) AS row FROM hive_mind.${table} t ORDER BY ${order}`)
    ).map(({ row }) => row);
  return {
    head: await rows('head', 'seq'),
    writes: await rows('writes', 'stamp'),
    entries: await rows('entries', 'seq'),
    machines: await rows('machines', 'name'),
  };
}

/** Syncs with a second machine through a server that is gone afterwards. Gives what that server held. */
export async function syncWithTheDesk(laptop: Machine): Promise<ServerRows> {
  const cluster = await Cluster.create();
  const desk = new Sandbox();
  try {
    const database = await cluster.newDatabase();
    const url = cluster.url(database, { password: '' });
    workAtTheDesk(new Machine(desk), url);
    syncAndGoOn(laptop, url);
    return await rowsOf(cluster, database);
  } finally {
    desk.remove();
    await cluster.remove();
  }
}
