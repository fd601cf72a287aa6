import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { box } from '#testing/isolate';
import { Policy, placeOfProject } from '../src/policy';
import { resolveProject } from '../src/project';
import { loadSettings, resolveSettings } from '../src/settings';
import { resolveWorkspace } from '../src/store-path';

describe('a project', () => {
  it.each([
    'git@github.com:Acme/Shop.git',
    'https://github.com/acme/shop',
    'https://user:to%40ken@github.com/acme/shop.git/',
    'https://user:to/ken@github.com/acme/shop.git?token=x',
    'ssh://git@github.com:22/acme/shop.git',
  ])('is known by the remote %s', (url) =>
    expect(resolveProject(box.repo('shop', url)).key).toBe('github.com/acme/shop'),
  );

  it('prefers origin, else the first remote', () => {
    const shop = box.repo('shop');
    box.git(shop, 'remote', 'add', 'upstream', 'https://example.com/up');
    box.git(shop, 'remote', 'add', 'fork', 'https://example.com/fork');
    expect(resolveProject(shop).key).toBe('example.com/up');
    box.git(shop, 'remote', 'add', 'origin', 'https://example.com/origin');
    expect(resolveProject(shop).key).toBe('example.com/origin');
  });

  it('is shared by subfolders and worktrees, each with its own branch', () => {
    const shop = box.repo('shop');
    box.git(shop, 'commit', '--allow-empty', '-m', 'first');
    box.git(shop, 'worktree', 'add', '-b', 'feature/x', box.path('tree'));
    expect(resolveProject(box.folder('shop/src'))).toEqual({
      key: shop,
      root: shop,
      checkout: shop,
      branch: 'main',
    });
    expect(resolveProject(box.folder('tree/src'))).toEqual({
      key: shop,
      root: shop,
      checkout: box.path('tree'),
      branch: 'feature/x',
    });
  });

  it('is not claimed by a dotfiles repository at home', () => {
    box.repo('.', 'https://example.com/dotfiles');
    expect([resolveProject(box.home).key, resolveProject(box.folder('notes')).key]).toEqual([
      'example.com/dotfiles',
      box.path('notes'),
    ]);
  });

  it('is named after its source when there is no folder', () =>
    expect(resolveProject('', 'cursor')).toEqual({ key: 'source:cursor' }));
});

describe('a workspace', () => {
  it('is global, even in a clone that brought a store of its own', async () => {
    const shop = box.repo('shop');
    box.write('shop/.hive-mind/workspace.mind', 'planted');
    expect(await resolveWorkspace(shop)).toEqual({
      path: join(box.dataDir, 'global.mind'),
      cwd: shop,
      mode: 'global',
    });
  });

  it("is the project's own when the user's settings say so", async () => {
    box.repo('shop');
    box.settings({ own_store: ['~/shop'] });
    expect(await resolveWorkspace(box.folder('shop/src'))).toMatchObject({
      path: box.path('shop/.hive-mind/workspace.mind'),
      mode: 'per-project',
    });
  });
});

describe('folder rules', () => {
  const allows = (settings, folder) =>
    !new Policy(resolveSettings(settings)).whyNotStore({
      folder: box.folder(folder),
      project: resolveProject(box.path(folder)),
    });

  it.each([
    ['~/work', 'work/a/b', false],
    ['~/work/', 'work', false],
    ['~/work/**', 'work', false],
    ['~/work', 'workshop', true],
    ['~/*/secret', 'a/secret/b', false],
    ['~/*/secret', 'a/b/secret', true],
    ['~/**/secret', 'secret', false],
    ['**/secret-*', 'a/secret-x/b', false],
    ['secret-?', 'a/secret-x', false],
    ['~/app (old)', 'app (old)', false],
  ])('exclude %s and %s: allowed is %s', (glob, folder, allowed) =>
    expect(allows({ exclude: [glob] }, folder)).toBe(allowed),
  );

  it('allow leaves out the rest, and exclude still wins', () => {
    const settings = { allow: ['~/work'], exclude: ['~/work/nda'] };
    expect(['work/a', 'play', 'work/nda'].map((folder) => allows(settings, folder))).toEqual([
      true,
      false,
      false,
    ]);
  });

  it('cover a worktree kept elsewhere, and a folder written through a link', () => {
    const secret = box.repo('real/secret');
    box.git(secret, 'commit', '--allow-empty', '-m', 'first');
    box.git(secret, 'worktree', 'add', box.path('tree'));
    symlinkSync(box.path('real'), box.path('link'), 'junction');
    expect(['tree', 'real/secret'].map((folder) => allows({ exclude: ['~/link/sec*'] }, folder))).toEqual([
      false,
      false,
    ]);
  });
});

it.each([
  'github.com/Acme/Shop',
  'git@github.com:acme/shop.git',
  'https://github.com/acme/shop/',
  'acme/shop',
  'shop',
  '~/checkout',
])('a limit to hosts can name its project as %s', (name) => {
  const settings = resolveSettings({ project_hosts: { [name]: ['codex'] } });
  const [limited, other] = [box.repo('checkout', 'git@github.com:Acme/Shop.git'), box.folder('workshop')].map(
    (dir) => resolveProject(dir),
  );
  expect([
    !new Policy(settings).whyNotOpen({ kind: 'hook', host: 'cursor', ...placeOfProject(limited) }),
    !new Policy(settings).whyNotOpen({ kind: 'hook', host: 'codex', ...placeOfProject(limited) }),
    !new Policy(settings).whyNotOpen({ kind: 'hook', host: 'cursor', ...placeOfProject(other) }),
  ]).toEqual([false, true, true]);
});

describe('settings', () => {
  it('read the same with a byte-order mark and CRLF, and refuse an empty file', () => {
    box.write('.hive-mind/config.json', '\ufeff{\r\n"inject": false\r\n}\r\n');
    expect(loadSettings(box.dataDir)).toMatchObject({ inject: false, capture: true });
    box.write('.hive-mind/config.json', '');
    expect(() => loadSettings(box.dataDir)).toThrow('is empty');
  });

  it('name a value of the wrong kind', () =>
    expect(() => resolveSettings({ exclude: '~/a' })).toThrow('"exclude" in config.json must be a list'));
});
