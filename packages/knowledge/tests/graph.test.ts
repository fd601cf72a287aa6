import { correct, drain, forget, selectFrames, setPinned } from '@hive-mind/core';
import { resolveProject, SAVED_BY_AGENT } from '@hive-mind/shim-core/internal';
import { describe, expect, it, vi } from 'vitest';
import { daysAgo, note, open, shop, spoolTurn } from '../../core/tests/kit';
import { cleanUpGraph } from '../src/graph/clean-up';
import { createRelation, saveEntity } from '../src/graph/edit';
import { extract } from '../src/graph/extract';
import { graphText } from '../src/graph/findings';
import { currentGraph, neighboursOf, searchEntities } from '../src/graph/queries';
import { updateGraph } from '../src/graph/update';

const project = () => resolveProject(shop());
const author = () => ({ ...SAVED_BY_AGENT, source: 'codex', project: project() });
function views(memory) {
  drain(memory);
  return memory.viewsOf(project());
}
const search = (memory, query = '', options = {}) =>
  searchEntities(views(memory), query, { limit: 50, ...options });
const names = (memory, query?) => search(memory, query).map(({ name }) => name);
const erase = (memory, id) => forget(memory, selectFrames(memory, { ids: [id] }));

function read(content, fields = {}) {
  const record = { content, role: 'assistant', ...fields };
  const { mentions, links } = extract(record);
  const named = new Map(
    mentions.map(({ entity, start, end }) => [entity, graphText(record).slice(start, end)]),
  );
  return {
    entities: mentions.map(({ type, entity }) => `${type} ${named.get(entity)}`),
    links: links.map(({ source, type, target }) => `${named.get(source)} ${type} ${named.get(target)}`),
  };
}

describe('extraction', () => {
  it.each([
    ['See src/café/menu.ts and the Dockerfile.', ['file src/café/menu.ts', 'file Dockerfile']],
    ['😀 Call `Cart.total(items)` or render `<MiniCart />`.', ['symbol Cart.total', 'symbol MiniCart']],
    [
      'Run `pnpm add -F web left-pad@2` for the `undici` package.',
      ['tool pnpm', 'package left-pad', 'package undici'],
    ],
    ['The billing-service writes to Postgres.', ['service billing-service', 'service Postgres']],
    ['Priya asked, and our designer Wojtek agreed.', ['person Priya', 'person Wojtek']],
    ['Update @docs/plan.md, but not README.md/NEWS.md.', ['file docs/plan.md']],
    ['React Native is not plain React.', ['package React Native', 'package React']],
    ['React to it. Express your doubts. Slack is tight.', []],
    ['It uses node.js, e.g. res.json and self-service.', []],
    ['The `main` branch is `true`. Someone from finance called.', []],
    ['Error\n    at run (src/app.ts:3:1)\nhttps://example.com/a/b.html node_modules/x/y.js', []],
    ['```ts\nimport "./secret.ts"; // Redis\n```', []],
  ])('%j', (content, entities) => expect(read(content).entities).toEqual(entities));

  it.each([
    ['`total()` in `src/cart.ts` adds up.', ['total defined_in src/cart.ts']],
    ['`checkout()` calls `total()`.', ['checkout uses total']],
    ['I replaced Redis with Valkey.', ['Redis mentioned_with Valkey']],
    ['We took Vitest instead of Jest.', ['Vitest mentioned_with Jest']],
    ['`src/api.ts` uses Sentry.', ['src/api.ts mentioned_with Sentry']],
    ['If `checkout()` calls `total()`, it fails.', ['checkout mentioned_with total']],
    ['Redis is up. Kafka is down.', []],
  ])('%j', (content, links) => expect(read(content).links).toEqual(links));

  it("takes a turn's edits and installs", () => {
    expect(
      read('Done.', { files: ['a/x.ts', 'b/y.ts'], commands: ['cd a && pip install -r req.txt httpx'] }),
    ).toEqual({
      entities: ['file a/x.ts', 'file b/y.ts', 'package httpx'],
      links: ['a/x.ts changed_with b/y.ts'],
    });
  });
});

describe('cognify', () => {
  it('reads each frame once, newest first, within its limits', () => {
    const memory = open();
    for (const [days, name] of ['Redis', 'Kafka', 'Stripe'].entries())
      spoolTurn(`Is ${name} up`, undefined, { timestamp: daysAgo(days * 10) });
    const update = (options?) => updateGraph(views(memory), options);
    expect(update({ deadline: 0 })).toMatchObject({ framesScanned: 0, framesPending: 3 });
    expect(update({ limit: 1 })).toMatchObject({ framesScanned: 1, framesPending: 2, entitiesCreated: 1 });
    expect(update({ since: Date.parse(daysAgo(15)) })).toMatchObject({ framesScanned: 1 });
    note(memory, 'Redis again.');
    expect(update()).toEqual({ framesScanned: 2, framesPending: 0, entitiesCreated: 1, entitiesUpdated: 1 });
    expect(update()).toMatchObject({ framesScanned: 0 });
    expect(update({ rescan: true })).toMatchObject({
      framesScanned: 4,
      entitiesCreated: 0,
      entitiesUpdated: 0,
    });
  });

  it('is left to readers, who stop when their time is up and go on at the next call', () => {
    const memory = open();
    for (let turn = 0; turn < 110; turn++) spoolTurn('Is Redis up', 'Redis is up.');
    const [{ store }] = views(memory);
    expect(store.value('SELECT count(*) FROM graphed')).toBe(0);
    const mentions = () => {
      const ready = views(memory);
      let now = Date.now();
      const clock = vi.spyOn(Date, 'now').mockImplementation(() => (now += 300));
      const [hit] = searchEntities(ready, 'redis', { limit: 1 });
      clock.mockRestore();
      return hit.mentions;
    };
    expect([mentions(), mentions()]).toEqual([200, 220]);
  });

  it('answers from what it has while another process holds the lock', () => {
    const memory = open({ busyMs: 1 });
    note(memory, 'Redis is up.');
    expect(names(memory)).toEqual(['Redis']);
    note(memory, 'Kafka is up.');
    const ready = views(memory);
    const other = open();
    const hits = other.writable(other.globalPath).transaction(() => searchEntities(ready, '', { limit: 5 }));
    expect(hits.map(({ name }) => name)).toEqual(['Redis']);
  });

  it('reads a reply again when its turn ends a second time', () => {
    const memory = open();
    spoolTurn('Which queue', 'Take Kafka.', { turnId: 'one' });
    expect(names(memory)).toEqual(['Kafka']);
    spoolTurn('Which queue', 'After all, RabbitMQ.', { turnId: 'one' });
    expect(names(memory)).toEqual(['RabbitMQ']);
  });
});

describe('the graph', () => {
  it('traces each entity and relation to its frames, and loses it with the last of them', () => {
    const memory = open();
    const [first, second] = ['`total()` in `src/cart.ts` adds up.', 'Tax is in `total()` too.'].map((text) =>
      note(memory, text),
    );
    const [total] = search(memory, 'total');
    expect(total).toMatchObject({
      frames: [second, first],
      relations: [{ relation_type: 'defined_in', target: 'src/cart.ts', frames: [first] }],
    });
    expect(neighboursOf(views(memory), total.id).neighbours).toMatchObject([
      { entity: { name: 'src/cart.ts' } },
    ]);
    erase(memory, first);
    expect(search(memory)).toMatchObject([{ id: total.id, name: 'total', frames: [second], relations: [] }]);
    erase(memory, second);
    expect(search(memory)).toEqual([]);
  });

  it('relates nothing on the word of a corrected turn, until the correction is forgotten', () => {
    const memory = open();
    const [prompt] = spoolTurn('Is the sum rounded on the way?', 'Yes: `checkout()` calls `roundUp()`.');
    const relations = () => search(memory, 'checkout')[0].relations.map((each) => each.relation_type);
    expect(relations()).toEqual(['uses']);
    const { id } = correct(memory, prompt.id, 'Sums are left as they are.', 'cli');
    expect([relations(), currentGraph(views(memory)).relations]).toEqual([[], []]);
    erase(memory, id);
    expect(relations()).toEqual(['uses']);
  });

  it('keeps a stated relation only while the last sentence to name both ends states it', () => {
    const memory = open();
    const typesAfter = (days, reply) => {
      spoolTurn('And now', reply, { timestamp: daysAgo(days) });
      return search(memory, 'checkout')[0].relations.map((each) => each.relation_type);
    };
    expect(typesAfter(3, '`checkout()` calls `total()`.')).toEqual(['uses']);
    expect(typesAfter(2, '`checkout()` no longer calls `total()`.')).toEqual(['mentioned_with']);
    expect(typesAfter(1, '`checkout()` now calls `total()` again.')).toEqual(['uses', 'mentioned_with']);
  });

  it('joins the spellings of a product, and a short path to the one file that it can mean', () => {
    const memory = open();
    note(memory, 'Postgres holds what cart/store.ts, a/index.ts and b/index.ts write.');
    note(memory, 'PostgreSQL is fine, but store.ts and index.ts are not.');
    const counts = Object.fromEntries(search(memory).map(({ name, mentions }) => [name, mentions]));
    expect(counts).toEqual({
      PostgreSQL: 2,
      'cart/store.ts': 2,
      'a/index.ts': 1,
      'b/index.ts': 1,
      'index.ts': 1,
    });
    expect(names(memory, 'Postgres')).toEqual(['PostgreSQL']);
    expect(names(memory, 'index.ts')[0]).toBe('index.ts');
    expect(search(memory, '', { type: 'technology' })).toMatchObject([{ type: 'service' }]);
  });
});

describe('what an agent saves', () => {
  const person = (memory, name, properties?) =>
    saveEntity(memory, author(), { type: 'person', name, properties });
  const relate = (memory, source, target, confidence = 1) =>
    createRelation(memory, author(), {
      source_id: source.id,
      target_id: target.id,
      relation_type: 'owns',
      confidence,
    });
  const clean = (memory, mode) => cleanUpGraph(memory, project(), mode);
  const notes = (memory) => selectFrames(memory, { project: project().key });

  it('merges by name, adds nothing on a retry, and outlives a rescan', () => {
    const memory = open();
    note(memory, 'Redis is up.');
    const { id } = person(memory, 'Grace', { team: 'Ops', floor: 1 });
    for (let tries = 0; tries < 2; tries++) {
      expect(person(memory, 'GRACE', { floor: 2 })).toMatchObject({
        id,
        name: 'Grace',
        properties: { team: 'Ops', floor: 2 },
      });
      expect(relate(memory, { id }, search(memory, 'redis')[0], 0.5)).toMatchObject({
        target: 'Redis',
        confidence: 0.5,
      });
    }
    expect(notes(memory)).toHaveLength(4);
    const before = search(memory);
    updateGraph(views(memory), { rescan: true });
    expect(search(memory)).toEqual(before);
    expect(() => relate(memory, { id }, { id })).toThrow('two different');
    expect(() => relate(memory, { id }, { id: 7 })).toThrow('the id 7');
    expect(() => person(memory, ' ')).toThrow('needs a name');
  });

  it('is cleaned up without touching conversations, or what the user has pinned', () => {
    const memory = open();
    const kafka = note(memory, 'Kafka is up.');
    note(memory, 'Stripe is up. I replaced Redis with Valkey.');
    for (const floor of [1, 2, 3]) person(memory, 'Grace', { floor });
    const [grace] = search(memory, 'grace');
    relate(memory, grace, search(memory, 'kafka')[0]);
    setPinned(memory, grace.frames.at(-1), true);
    erase(memory, kafka);

    expect(clean(memory, 'audit')).toMatchObject({ entities: 4, relations: 1, duplicates: 1, orphans: 1 });
    expect(clean(memory, 'dedup')).toMatchObject({ duplicates_removed: 1 });
    expect(clean(memory, 'retire_orphans')).toMatchObject({ orphans_retired: 1 });
    expect(clean(memory, 'remove_noise')).toEqual({ entities_removed: 1 });
    expect(names(memory).sort()).toEqual(['Grace', 'Redis', 'Valkey']);
    expect(search(memory, 'grace')[0].properties).toEqual({ floor: 3 });

    expect(clean(memory, 'wipe_all')).toMatchObject({ entities_deleted: 3, relations_deleted: 1 });
    expect(currentGraph(views(memory)).entities).toEqual([]);
    updateGraph(views(memory), { rescan: true });
    expect(names(memory).sort()).toEqual(['Grace', 'Redis', 'Stripe', 'Valkey']);
  });
});
