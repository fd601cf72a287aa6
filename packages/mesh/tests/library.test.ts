import { symlinkSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { box } from '#testing/isolate';
import { listEvents } from '../src/events';
import { deleteMeshFiles } from '../src/files';
import { acquireLock, listLocks, releaseLock, renewLock } from '../src/locks';
import { MAX_EVENTS } from '../src/mesh';
import { acknowledge, inbox, listMessages, replyTo, sendMessage } from '../src/messages';
import { listMeshProjects } from '../src/overview';
import { tagPeer } from '../src/peers';
import { leave } from '../src/runs';
import { claimNextTask, claimTask, createTask, listTasks, updateTask } from '../src/tasks';
import { as, inMesh, shop, statuses, wait } from './kit';

const people = (...names) =>
  names.map((name) => {
    as(name)(() => {});
    return as(name);
  });
const texts = (peer) => peer(inbox).map(({ text }) => text);

describe('tasks', () => {
  it('stay visible through every status until they are finished', () => {
    const [ada, bob] = people('ada', 'bob');
    const { id } = ada(createTask, { title: 'Add a discount line' });
    bob(claimTask, id);
    for (const status of ['running', 'blocked', 'review']) {
      bob(updateTask, id, { status });
      expect(inMesh(listTasks)).toMatchObject([{ status, owner: 'bob' }]);
      expect(statuses().bob).toBe(status === 'blocked' ? 'blocked' : 'idle');
      expect(() => ada(claimTask, id)).toThrow(`belongs to bob (${status})`);
    }
    expect(() => ada(updateTask, id, { status: 'abandoned' })).toThrow('belongs to bob');
    expect(ada(updateTask, id, { status: 'done' })).toMatchObject({ status: 'done', owner: 'bob' });
    expect(inMesh(listTasks)).toEqual([]);
    expect(() => ada(claimTask, id)).toThrow('is done already');
    expect(ada(updateTask, id, { status: 'pending' })).toMatchObject({ owner: undefined });
  });

  it('are dealt by priority, then age, and then from peers that have gone', () => {
    const [ada, bob] = people('ada', 'bob');
    for (const [title, priority] of Object.entries({ old: 0, urgent: 9, late: 0 }))
      ada(createTask, { title, priority });
    expect(ada(claimNextTask).title).toBe('urgent');
    expect(bob(claimNextTask).title).toBe('old');
    wait(31);
    expect(inMesh(listTasks)[0]).toMatchObject({ owner: 'ada', owner_gone: true });
    expect([bob(claimNextTask).title, bob(claimNextTask).title]).toEqual(['late', 'urgent']);
    expect(inMesh(listEvents).at(-1)).toMatchObject({ peer: 'bob', type: 'task.taken_over' });
    expect(() => bob(claimNextTask)).toThrow('No task is waiting');
    expect(() => ada(updateTask, 2, { status: 'done' })).toThrow('belongs to bob');
  });
});

describe('locks', () => {
  it('know a peer taken as bluelake and released as BlueLake for one', () => {
    as('bluelake')(acquireLock, 'Deploy');
    expect(as('BlueLake')(releaseLock, 'deploy')).toMatchObject({ holder: 'bluelake', resource: 'Deploy' });
    expect([inMesh(listLocks), statuses()]).toEqual([[], { bluelake: 'idle' }]);
    expect(() => as('BlueLake')(releaseLock, 'deploy')).toThrow('bluelake holds no lock on deploy');
  });

  it('take every spelling of a path, from any folder and worktree, for one lock', () => {
    const main = box.repo('shop');
    box.write('shop/src/café.ts', '');
    box.git(main, 'add', '.');
    box.git(main, 'commit', '-m', 'First');
    box.git(main, 'worktree', 'add', 'trees/two');
    symlinkSync(main, box.path('link'), 'junction');
    const [src, other] = [box.path('shop/src'), box.path('shop/trees/two')];
    for (const file of ['café.ts', 'unmade/new.ts']) {
      expect(as('ada')(acquireLock, `src/${file}`).resource).toBe(`src/${file}`);
      const spellings = [
        [`./src//${file}`, main],
        [`src\\${file}`, main],
        [`SRC/${file.toUpperCase().normalize('NFD')}`, main],
        [`../src/${file}`, src],
        [file, src],
        [`~/link/src/${file}`, main],
        [`src/${file}`, other],
        [`${other}/src/${file}`, main],
      ];
      for (const [written, cwd] of spellings)
        expect(() => as('bob', cwd)(acquireLock, written, { cwd }), written).toThrow(
          /^src\/\S+ is locked by ada until/,
        );
    }
    expect(as('ada', src)(releaseLock, 'src/café.ts', { cwd: src }).resource).toBe('src/café.ts');
  });

  it.each([
    ['src', 'src/cart.ts', true],
    ['src/', 'src/deep/cart.ts', true],
    ['src/**', 'src', true],
    ['src/cart.ts', 'src', true],
    ['.', 'src/cart.ts', true],
    ['./Makefile', 'Makefile', true],
    ['port:3000', 'PORT:3000', true],
    ['src', 'src-old/cart.ts', false],
    ['.', 'port:3000', false],
    ['port:3000', 'port:30001', false],
  ])('on %s and %s conflict: %s', (first, second, conflict) => {
    as('ada')(acquireLock, first);
    const attempt = expect(() => as('bob')(acquireLock, second));
    if (conflict) attempt.toThrow('locked by ada');
    else attempt.not.toThrow();
  });

  it('expire, renew for as long again, and yield only to force', () => {
    const [ada, bob] = people('ada', 'bob');
    ada(acquireLock, 'db', { ttlMs: 300_000, reason: 'migrating' });
    for (const action of [acquireLock, renewLock, releaseLock])
      expect(() => bob(action, 'db')).toThrow(
        /locked by ada until \d\d:\d\d:\d\d UTC \(5 min left\): migrating/,
      );
    wait(4);
    expect(Date.parse(ada(renewLock, 'db').expires_at)).toBe(Date.now() + 300_000);
    wait(5);
    expect(() => ada(renewLock, 'db')).toThrow('has expired');
    bob(acquireLock, 'db');
    ada(releaseLock, 'db', { force: true });
    expect(inMesh(listEvents).at(-1)).toMatchObject({ peer: 'ada', type: 'lock.broken', subject: 'db' });
  });
});

describe('messages', () => {
  it('reach those at their address, and each reads for itself', () => {
    const [ada, bob, eve] = people('ada', 'bob', 'eve');
    bob(tagPeer, ['Web']);
    const { id } = bob(createTask, { title: 'Ship' });
    eve(claimTask, id);
    const recipients = ['ALL', 'Eve', 'tag:WEB', `task:${id}`].map(
      (to) => ada(sendMessage, { to, text: to }).recipients,
    );
    expect(recipients).toEqual([['bob', 'eve'], ['eve'], ['bob'], ['bob', 'eve']]);
    expect([texts(ada), texts(bob)]).toEqual([[], ['ALL', 'tag:WEB', 'task:1']]);
    expect(() => bob(acknowledge, [2])).toThrow('bob has no message 2');
    expect(bob(acknowledge)).toEqual([1, 3, 4]);
    eve(replyTo, 2, 'Yes.');
    expect([texts(ada), texts(bob), texts(eve)]).toEqual([['Yes.'], [], ['ALL', 'task:1']]);
  });

  it('reach a latecomer within the hour, and say so when their peer has gone', () => {
    const [ada, bob] = people('ada', 'bob');
    bob(leave);
    expect(ada(sendMessage, { to: 'bob', text: 'Hello?' }).warning).toContain('bob has gone (exited');
    expect(ada(sendMessage, { to: 'all', text: 'Freeze.' }).warning).toContain('No other peer is live');
    expect(() => ada(sendMessage, { to: 'bobb', text: 'Hello?' })).toThrow(
      'No peer is called bobb. Live: ada.',
    );
    wait(50);
    expect(texts(as('eve'))).toEqual(['Freeze.']);
    wait(50);
    expect([texts(as('joe')), texts(bob)]).toEqual([[], ['Hello?', 'Freeze.']]);
  });
});

it('keeps secrets, private text and terminal escapes out of its files', () => {
  const [ada] = people('ada');
  const text = 'Use \u001b[2JSERVICE_API_KEY=sk9f8a7s6d5f4g3h2j1k <private>walrus</private> here';
  const { id } = ada(createTask, { title: text, details: text });
  ada(updateTask, id, { note: text });
  ada(sendMessage, { to: 'all', text });
  ada(acquireLock, text, { reason: text });
  expect(inMesh(listMessages)[0].text).toMatch(/^Use \[2JSERVICE_API_KEY=.* here$/);
  for (const trace of ['sk9f8a7s6d5f4g3h2j1k', 'walrus', '\u001b[2J'])
    expect(box.filesHolding(trace)).toEqual([]);
});

it('refuses bad input, and changes nothing', () => {
  const [ada] = people('ada');
  const refusals = {
    'is empty': () => ada(createTask, { title: ' ' }),
    'over the limit of 4000': () => ada(sendMessage, { to: 'all', text: 'x'.repeat(1e7) }),
    'no task 9': () => ada(sendMessage, { to: 'task:9', text: 'x' }),
    'to itself': () => ada(sendMessage, { to: 'ADA', text: 'x' }),
    'at most 24 hours': () => ada(acquireLock, 'x', { ttlMs: 1e9 }),
    'no pattern': () => ada(acquireLock, 'src/*.ts'),
    'ASCII letters': () => as('a; rm')(leave),
    'address of every peer': () => as('All')(leave),
    'has no tag web': () => ada(tagPeer, ['web'], { remove: true }),
  };
  for (const [reason, attempt] of Object.entries(refusals)) expect(attempt).toThrow(reason);
  expect(inMesh(listEvents)).toHaveLength(1);
});

it('keeps projects apart, and follows one that gains a remote', () => {
  const [first, second] = [box.repo('client-a/api'), box.repo('client-b/api')];
  const { id } = as('ada', first)(createTask, { title: 'Ours' });
  as('ada', first)(acquireLock, 'db');
  as('bob', second)(acquireLock, 'db');
  expect(() => as('bob', second)(claimTask, id)).toThrow('no task');
  box.git(first, 'remote', 'add', 'origin', 'git@example.com:a/api.git');
  expect(inMesh(listTasks, first)).toHaveLength(1);
  expect(
    listMeshProjects(box.dataDir)
      .map(({ key }) => key)
      .sort(),
  ).toEqual([second, 'example.com/a/api']);
});

it('bounds the audit trail, and drops what is old but not what is unfinished', () => {
  const [ada, bob] = people('ada', 'bob');
  ada((mesh, peer) =>
    mesh.change(() => Array.from({ length: MAX_EVENTS + 5 }, () => tagPeer(mesh, peer, ['x']))),
  );
  expect(inMesh((mesh) => listEvents(mesh, { limit: 5000 }))).toHaveLength(MAX_EVENTS);
  ada(claimTask, ada(createTask, { title: 'Open' }).id);
  bob(updateTask, bob(createTask, { title: 'Closed' }).id, { status: 'done' });
  bob(sendMessage, { to: 'all', text: 'Old.' });
  wait(31 * 24 * 60);
  expect(inMesh((mesh) => listTasks(mesh, { all: true }))).toMatchObject([{ title: 'Open' }]);
  expect([inMesh(listMessages), statuses()]).toEqual([[], { ada: 'stale' }]);
});

it('deletes its own files alone', () => {
  as('ada', shop())(acquireLock, 'db');
  box.write('.hive-mind/mesh/theirs.obj', '');
  deleteMeshFiles(box.dataDir);
  expect(box.files(box.dataDir)).toEqual([expect.stringContaining('theirs.obj')]);
});
