// One project, however it is checked out.
import { rmSync } from 'node:fs';
import { delimiter } from 'node:path';
import { encodeNote, resolveProject, SAVED_BY_USER, writeToSpool } from '@hive-mind/shim-core/internal';
import { describe, expect, it } from 'vitest';
import { harvest } from '#testing/harvest';
import { jsonLines } from '#testing/host-session';
import { box } from '#testing/isolate';
import { catchUp, listProjects, lookUp, saveNote } from '../packages/core/src/index';
import { found, open, spoolTurn } from '../packages/core/tests/kit';
import { Scope } from '../packages/sync/src/scope';
import { writeState } from '../packages/sync/src/state';

const [SHOP, LIB] = ['github.com/acme/shop', 'github.com/acme/lib'];
const at = (folder) => resolveProject(box.folder(folder));
const keys = (memory) =>
  listProjects(memory)
    .map(({ project }) => project)
    .sort();

function committed(folder, remote?) {
  const dir = box.repo(folder, remote);
  box.git(dir, 'commit', '--allow-empty', '-m', 'Begin');
  return dir;
}

/** Leaves a note under a key, whatever its folder is known by now. */
function filed(key, folder, text) {
  const frame = encodeNote({
    ...SAVED_BY_USER,
    text,
    source: 'cli',
    project: { key, root: box.folder(folder) },
  });
  writeToSpool(box.dataDir, { kind: 'frame', frame });
  return frame.id;
}

function seenBy(host, folder) {
  const memory = open();
  catchUp(memory);
  const project = at(folder);
  return memory.as({ kind: 'hook', host, project, folder: box.path(folder) }, () =>
    lookUp(memory.viewsOf(project), project, 'tabs', { limit: 10 })
      .map(({ content }) => content)
      .sort(),
  );
}

function codexHistory(cwd, repository_url) {
  const timestamp = new Date().toISOString();
  const lines = [
    { type: 'session_meta', timestamp, payload: { id: 's', cwd, timestamp, git: { repository_url } } },
    { type: 'event_msg', timestamp, payload: { type: 'user_message', message: 'We decided on tabs.' } },
    { type: 'event_msg', timestamp, payload: { type: 'task_complete' } },
  ];
  box.write('.codex/sessions/rollout-s.jsonl', jsonLines(lines));
}

describe('an ssh alias', () => {
  const OLD = 'github.com-work/acme/shop';
  const alias = (pattern = 'github.com-work') =>
    box.write(
      '.ssh/config',
      `Host ${pattern}\nHostName github.com\nHost client\nHostName git.client.example`,
    );

  it.each(['github.com-work', 'github.com-*'])(
    'under Host %s brings its memory to the plain remote',
    (pattern) => {
      const work = box.repo('work', 'git@github.com-work:acme/shop.git');
      const plain = box.repo('shop', `https://${SHOP}`);
      const client = box.repo('client', 'git@client:acme/shop.git');
      const memory = open();
      spoolTurn('Tabs at work.', undefined, { cwd: work });
      expect(found(memory, 'tabs', plain)).toEqual([]);
      alias(pattern);
      expect([work, plain, client].map((cwd) => found(memory, 'tabs', cwd).length)).toEqual([1, 1, 0]);
      catchUp(memory);
      expect(keys(memory)).toEqual([SHOP]);
      expect(box.cli(['recall', 'tabs', '--project', OLD, '--json']).json.hits).toHaveLength(1);
    },
  );

  it('keeps the limits, links, merges and choices that name it', () => {
    box.repo('shop', 'git@github.com-work:acme/shop.git');
    box.repo('stale', 'git@github.com-work:acme/old.git');
    box.settings({
      project_hosts: { [OLD]: ['codex'] },
      linked_projects: { [OLD]: [LIB] },
      merged_projects: { 'github.com-work/acme/old': OLD },
    });
    writeState(box.dataDir, 'choices', { include: [], exclude: [OLD], only: false });
    filed(OLD, 'shop', 'Tabs.');
    filed(LIB, 'lib', 'Linked.');
    alias('github.com-*');
    expect([seenBy('codex', 'shop'), seenBy('codex', 'stale'), seenBy('cursor', 'shop')]).toEqual([
      ['Tabs.'],
      ['Tabs.'],
      [],
    ]);
    const memory = open();
    expect(
      lookUp(memory.viewsOf(at('shop'), { linked: true }), at('shop'), 'linked', { limit: 1 }),
    ).toHaveLength(1);
    expect(new Scope(memory).whyNotSend(SHOP)).toBe('excluded');
  });

  it('keeps a forgotten note out', () => {
    box.repo('shop', 'git@github.com-work:acme/shop.git');
    box.cli(['forget', filed(OLD, 'shop', 'Tabs.'), '--yes']);
    alias();
    expect(
      saveNote(open(), {
        origin: 'tool',
        author: 'agent',
        text: 'Tabs.',
        source: 'codex',
        project: at('shop'),
      }).saved,
    ).toBe(false);
  });
});

describe('a submodule', () => {
  function addSubmodule(parent, source, path) {
    // It is a shell script, and needs the system's tools.
    const env = { PATH: [box.env.PATH, '/usr/bin', '/bin'].join(delimiter) };
    const args = ['-c', 'protocol.file.allow=always', 'submodule', 'add', source, path];
    expect(box.run('git', args, { cwd: parent, env }).code).toBe(0);
  }
  function checkOut() {
    const lib = committed('lib', `https://${LIB}`);
    addSubmodule(committed('shop', `https://${SHOP}`), lib, 'vendor/my lib');
    box.git(box.path(INSIDE), 'remote', 'set-url', 'origin', `https://${LIB}`);
  }
  const INSIDE = 'shop/vendor/my lib';

  it('belongs to the outermost superproject, which a nested clone does not', () => {
    checkOut();
    addSubmodule(box.path(INSIDE), committed('deep'), 'deep');
    committed('shop/embedded');
    addSubmodule(box.path('shop'), './embedded', 'embedded');
    for (const folder of [`${INSIDE}/src`, `${INSIDE}/deep`, 'shop/embedded'])
      expect(at(folder)).toEqual(at('shop'));
    box.git(box.path(INSIDE), 'worktree', 'add', box.path('tree'));
    expect(at('tree')).toEqual({
      key: SHOP,
      root: box.path('shop'),
      checkout: box.path('tree'),
      branch: 'tree',
    });
    expect(resolveProject(box.repo('shop/nested')).key).toBe(box.path('shop/nested'));
  });

  it('shows the superproject its memory, and not that of its other clones', () => {
    checkOut();
    filed(LIB, INSIDE, 'Tabs inside.');
    filed(LIB, 'lib', 'Tabs outside.');
    expect([seenBy('codex', 'shop'), seenBy('codex', 'lib')]).toEqual([
      ['Tabs inside.'],
      ['Tabs inside.', 'Tabs outside.'],
    ]);
  });

  it.each([{ project_hosts: { [LIB]: ['codex'] } }, { exclude: [`~/${INSIDE}`] }])(
    'is still held to %j',
    (settings) => {
      checkOut();
      filed(LIB, INSIDE, 'Tabs before.');
      spoolTurn('Tabs inside.', undefined, { cwd: box.path(INSIDE) });
      spoolTurn('Tabs above.');
      expect(seenBy('cursor', 'shop')).toHaveLength(3);
      box.settings(settings);
      expect([seenBy('cursor', 'shop'), seenBy('cursor', INSIDE)]).toEqual([['Tabs above.'], []]);
    },
  );

  it.each([
    () => box.settings({ project_hosts: { lib: ['codex'] } }),
    () => writeState(box.dataDir, 'choices', { include: [], exclude: [LIB], only: false }),
  ])('that is kept from sync stays so', (keep) => {
    checkOut();
    const leaves = (folder) =>
      new Scope(open()).mayLeave({ key: SHOP, root: box.path('shop'), cwd: box.path(folder), beganIn: '' });
    expect(leaves(INSIDE)).toBe(true);
    keep();
    expect([leaves(INSIDE), leaves('shop')]).toEqual([false, true]);
  });

  it('that has a store of its own stays apart', () => {
    checkOut();
    box.write(`${INSIDE}/.hive-mind/workspace.mind`, '');
    expect(at(`${INSIDE}/src`)).toMatchObject({ key: LIB, root: box.path(INSIDE) });
  });

  it('sends history that names its remote to the superproject', () => {
    checkOut();
    codexHistory(box.path(INSIDE), `https://${LIB}`);
    expect(harvest()).toMatchObject({ projects: [SHOP], kept_apart: [] });
  });
});

describe('a jj repository', () => {
  /** The files that jj 0.40 writes. Earlier versions point at the first workspace by its full path. */
  function jj({ isColocated = false, remote = '' }) {
    box.write('shop/.jj/repo/store/git_target', isColocated ? '../../../.git' : 'git');
    const gitDir = isColocated ? box.repo('shop') : box.folder('shop/.jj/repo/store/git');
    if (!isColocated) box.git(gitDir, 'init', '--bare');
    if (remote) box.git(gitDir, 'remote', 'add', 'origin', remote);
    box.write('second/.jj/repo', '../../shop/.jj/repo');
    box.write('third/.jj/repo', box.path('shop/.jj/repo'));
  }

  it.each([
    {},
    { isColocated: true },
    { remote: `https://${SHOP}` },
    { isColocated: true, remote: `https://${SHOP}` },
  ])('is one project with its folders and workspaces, and has their memory: %j', (options) => {
    jj(options);
    const key = 'remote' in options ? SHOP : box.path('shop');
    expect(at('second/src')).toEqual({ key, root: box.path('shop'), checkout: box.path('second') });
    expect(['shop', 'shop/src', 'third'].map((folder) => at(folder).key)).toEqual([key, key, key]);

    for (const folder of ['second/src', 'third', 'elsewhere'])
      filed(box.path(folder), folder, `Tabs in ${folder}.`);
    expect(found(open(), 'tabs', box.path('second'))).toEqual(['Tabs in second/src.']);
    expect(seenBy('codex', 'shop')).toEqual(['Tabs in second/src.', 'Tabs in third.']);
    expect(keys(open())).toEqual([box.path('elsewhere'), key].sort());
  });

  it('keeps a workspace working when the first is gone', () => {
    jj({});
    rmSync(box.path('shop'), { recursive: true });
    expect(at('second/src').key).toBe(box.path('shop'));
  });
});

describe('history from a worktree that is gone', () => {
  function goneWorktree(remote = `git@github.com:acme/shop.git`) {
    committed('clients/shop', `https://${SHOP}`);
    codexHistory(box.path('.codex/worktrees/1/shop'), remote);
  }

  it('goes to the remote that it names', () => {
    box.write('.ssh/config', 'Host work\nHostName github.com');
    goneWorktree('work:acme/shop');
    expect(harvest()).toMatchObject({ projects: [SHOP], kept_apart: [] });
    expect(seenBy('codex', 'clients/shop')).toEqual(['We decided on tabs.']);
  });

  it.each([
    [{ exclude: ['~/clients/shop'] }, 0],
    [{ exclude: ['~/clients/**'] }, 0],
    [{ allow: ['~/clients'] }, 1],
  ])('is held to %j as its main checkout is', (settings, added) => {
    goneWorktree();
    box.settings(settings);
    expect(harvest()).toMatchObject({ found: 1, added });
  });
});
