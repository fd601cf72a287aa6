import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import {
  allRecords,
  changeSettings,
  drain,
  encodeProjectNote,
  forget,
  saveAsUser,
  saveNote,
  setPinned,
} from '@hive-mind/core';
import {
  encodeFrame,
  PERSONAL,
  resolveProject,
  SAVED_BY_USER,
  writeToSpool,
} from '@hive-mind/shim-core/internal';
import { afterAll, beforeAll, beforeEach, onTestFinished } from 'vitest';
import { folderAt, openAsUser } from '#testing/memory';
import { Sandbox } from '#testing/sandbox';
import { turnOn } from '../../src/setup';
import { sync } from '../../src/sync';
import { Cluster } from './cluster';

export const SHOP = 'example.com/acme/shop';

/** A home of its own, with a clone of the shop at a path that no other machine has. */
export class Machine extends Sandbox {
  readonly shop = this.repo('code/shop', `git@example.com:acme/shop.git`);

  constructor() {
    super();
    onTestFinished(() => this.remove());
  }

  with(work) {
    const memory = openAsUser(this.dataDir);
    try {
      drain(memory);
      return work(memory);
    } finally {
      memory.close();
    }
  }

  note(text, { cwd = this.shop, personal = false, ...fields } = {}) {
    const project = personal ? { key: PERSONAL } : resolveProject(cwd);
    return this.with(
      (memory) => saveNote(memory, { ...SAVED_BY_USER, text, source: 'cli', project, cwd, ...fields }).id,
    );
  }

  /** As the command does, so it holds even if these words were forgotten. */
  remember(text) {
    const note = {
      ...SAVED_BY_USER,
      text,
      source: 'cli',
      project: resolveProject(this.shop),
      cwd: this.shop,
    };
    return this.with((memory) => saveAsUser(memory, encodeProjectNote(memory, note)).id);
  }

  /** Spools a message, as a hook would. */
  say(type, text, fields = {}) {
    const frame = encodeFrame({
      type,
      text,
      source: 'codex',
      sessionId: 'one',
      turnId: randomUUID(),
      cwd: this.shop,
      ...fields,
    });
    writeToSpool(this.dataDir, { kind: 'frame', frame });
    return frame.id;
  }

  forget = (id) => this.with((memory) => forget(memory, [memory.require(id).record]));
  pin = (id, pinned = true) => this.with((memory) => setPinned(memory, id, pinned));
  set = (settings) => changeSettings(this.dataDir, () => settings);
  sync = (options?) => sync(folderAt(this.dataDir), options);
  record = (id) => this.with((memory) => memory.find(id)?.record);
  records = () => (existsSync(this.dataDir) ? this.with((memory) => [...allRecords(memory.allViews())]) : []);
  texts = () =>
    this.records()
      .map(({ content }) => content)
      .sort();
}

/** A cluster for the file, and an empty database for each test. */
export function useServer(options?) {
  const server = {
    cluster: undefined as unknown as Cluster,
    database: '',
    url: (parts?) => server.cluster.url(server.database, parts),
    query: (sql, ...params) => server.cluster.query(server.database, sql, ...params),
    dump: () => server.cluster.dump(server.database),
    restore: (dump) => server.cluster.restore(server.database, dump),
    /** Machines that have run `sync init`. */
    async machines(...names) {
      const machines = names.map(() => new Machine());
      for (const [index, { dataDir }] of machines.entries())
        await turnOn(folderAt(dataDir), server.url(), { name: names[index] });
      return machines;
    },
  };
  beforeAll(async () => {
    server.cluster = await Cluster.create(options);
  });
  beforeEach(async () => {
    server.database = await server.cluster.newDatabase();
  });
  afterAll(() => server.cluster?.remove());
  return server;
}

/** Each syncs in turn, twice, so that all have heard from all. */
export async function settle(...machines) {
  for (const machine of [...machines, ...machines]) await machine.sync();
}

export const NOTHING = { frames: 0, pins: 0, removals: 0 };
export const daysAgo = (days) => new Date(Date.now() - days * 86_400_000).toISOString();
