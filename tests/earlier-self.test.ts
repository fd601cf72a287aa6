import { renameSync, rmSync } from 'node:fs';
import { resolveProject, SAVED_BY_USER } from '@hive-mind/shim-core/internal';
import { describe, expect, it } from 'vitest';
import { box } from '#testing/isolate';
import { earlierSelves, saveNote } from '../packages/core/src/index';
import { found, open } from '../packages/core/tests/kit';

const SHOP = 'github.com/acme/shop';
const at = (folder) => resolveProject(box.folder(folder));

describe('an empty project', () => {
  const remember = (folder) => {
    const memory = open();
    saveNote(memory, { ...SAVED_BY_USER, text: 'Tabs.', source: 'cli', project: at(folder) });
    memory.close();
  };
  const offered = (folder) => earlierSelves(open(), at(folder));

  it('is told by status and recall how to take over from a renamed remote', () => {
    const cwd = box.repo('shop', `https://${SHOP}`);
    box.git(cwd, 'commit', '--allow-empty', '-m', 'Begin');
    remember('shop');
    box.git(cwd, 'remote', 'set-url', 'origin', 'https://github.com/acme/store');
    const line = `hive-mind project merge ${SHOP}`;
    expect(box.cli(['recall', 'tabs'], { cwd }).stdout).toContain(line);
    for (const name of ['hive-mind', 'hive-mind-cli'])
      expect(box.command(name, ['status'], { cwd }).stdout).toContain(line);
    box.cli(line.split(' ').slice(1), { cwd });
    expect([found(open(), 'tabs'), offered('shop')]).toEqual([['Tabs.'], []]);
  });

  it.each(['code/shop', 'store'])('is offered the folder that was moved to %s', async (folder) => {
    for (const other of ['code', 'older']) box.folder(other);
    remember('shop');
    await new Promise((resolve) => setTimeout(resolve, 20));
    renameSync(box.path('shop'), box.path(folder));
    expect([folder, 'older', 'newer'].map(offered)).toEqual([[box.path('shop')], [], []]);
    remember(folder);
    expect(offered(folder)).toEqual([]);
  });

  it('is not offered a namesake that is still there', () => {
    box.repo('shop', `https://${SHOP}`);
    remember('shop');
    box.repo('other/shop', 'https://github.com/other/shop');
    expect(offered('other/shop')).toEqual([]);
    rmSync(box.path('shop'), { recursive: true });
    expect(offered('other/shop')).toEqual([SHOP]);
  });
});
