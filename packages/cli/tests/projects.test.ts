import { copyFileSync, existsSync, rmSync, symlinkSync } from 'node:fs';
import {
  allRecords,
  drain,
  findProject,
  forget,
  Intake,
  injectedReport,
  linkProjects,
  lookUp,
  newcomer,
  Reading,
  readerOf,
  saveNote,
  selectFrames,
  setPinned,
  unlinkProjects,
  viewsFor,
} from '@hive-mind/core';
import {
  encodeFrame,
  loadPolicy,
  loadSettings,
  PERSONAL,
  placeOfProject,
  resolveProject,
  SAVED_BY_USER,
  writeToSpool,
} from '@hive-mind/shim-core/internal';
import { describe, expect, it, vi } from 'vitest';
import { box } from '#testing/isolate';
import { briefing, found, open, shop, spoolTurn, stored } from '../../core/tests/kit';
import { isolateProject, undoIsolation } from '../src/projects/isolate';
import { mergeProjects } from '../src/projects/merge';
import { describeProjects } from '../src/projects/overview';

const [OLD, NEW] = ['github.com/acme/old', 'github.com/acme/new'];
const repo = (folder, key) => resolveProject(box.repo(folder, `https://${key}.git`));
const folder = (name) => resolveProject(box.folder(name));
const remember = (memory, project, text, fields = {}) =>
  saveNote(memory, { ...SAVED_BY_USER, text, source: 'cli', project, ...fields });
const erase = (memory, id) => forget(memory, selectFrames(memory, { ids: [id] }));
const records = (memory) => [...allRecords(memory.allViews())];
const homes = (memory) =>
  describeProjects(memory).map(({ project, frames, isolated }) => [project, frames, isolated]);

describe('merge', () => {
  it('takes what the old project has, what waits for it, and what a stale clone sends later', () => {
    const [old, renamed] = [repo('stale', OLD), repo('shop', NEW)];
    const memory = open();
    remember(memory, old, 'Tabs stored.');
    spoolTurn('Tabs waiting.', undefined, { cwd: old.root });
    mergeProjects(memory, old, renamed);
    spoolTurn('Tabs later.', undefined, { cwd: old.root });
    spoolTurn('Tabs new.');
    for (const { root } of [old, renamed]) expect(found(open(), 'tabs', root)).toHaveLength(4);
    expect(describeProjects(memory)).toMatchObject([{ project: NEW, frames: 4, merged: [OLD] }]);
    expect(mergeProjects(memory, findProject(memory, 'old', renamed), renamed)).toMatchObject({
      from: OLD,
      moved: 0,
    });
  });

  it('keeps one note for each text, with its pin and its highest importance', () => {
    const [old, renamed] = [folder('old'), folder('shop')];
    const memory = open();
    setPinned(memory, remember(memory, old, 'Integer cents.').id, true);
    const { id } = remember(memory, renamed, 'Integer cents.', { importance: 'critical' });
    const only = remember(memory, old, 'Tabs.').id;
    expect(mergeProjects(memory, old, renamed).duplicates).toBe(1);
    expect(memory.require(id).record).toMatchObject({ pinned: true, importance: 'critical' });
    for (const project of [old, renamed]) {
      expect(['Integer cents.', 'Tabs.'].map((text) => remember(memory, project, text))).toEqual([
        { id, saved: true },
        { id: only, saved: true },
      ]);
    }
    expect(stored(memory)).toHaveLength(2);
  });

  it('brings back nothing that either had forgotten', () => {
    const [old, renamed] = [folder('old'), folder('shop')];
    const memory = open();
    erase(memory, remember(memory, old, 'Gone from the old.').id);
    remember(memory, old, 'The aardvark plan.');
    erase(memory, remember(memory, renamed, 'The aardvark plan.').id);
    expect(mergeProjects(memory, old, renamed).forgotten).toBe(1);
    for (const text of ['Gone from the old.', 'The aardvark plan.'])
      expect([old, renamed].map((project) => remember(memory, project, text).saved)).toEqual([false, false]);
    expect([stored(memory), box.filesHolding('aardvark')]).toEqual([[], []]);
  });

  it.each([
    [{ '~/stale': ['codex'] }],
    [{ '~/shop': ['codex'] }],
    [{ old: ['codex', 'cursor'], [NEW]: ['codex', 'gemini'] }],
  ])('holds both to the limit %j', (project_hosts) => {
    const [old, renamed] = [repo('stale', OLD), repo('shop', NEW)];
    box.settings({ project_hosts });
    const memory = open();
    remember(memory, old, 'Tabs.');
    expect(mergeProjects(memory, { key: OLD }, renamed).hosts).toEqual(['codex']);
    for (const project of [old, renamed]) {
      const readers = ['codex', 'cursor', 'gemini'].filter(
        (host) => !loadPolicy(box.dataDir).whyNotOpen({ kind: 'hook', host, ...placeOfProject(project) }),
      );
      expect(readers).toEqual(['codex']);
    }
  });

  it('refuses what makes no sense, and changes nothing', () => {
    box.settings({ project_hosts: { a: ['codex'], b: ['cursor'] } });
    const [memory, a, b] = [open(), folder('a'), folder('b')];
    expect(() => mergeProjects(memory, a, b)).toThrow('no host read both');
    expect(() => mergeProjects(memory, a, a)).toThrow('itself');
    expect(() => mergeProjects(memory, { key: PERSONAL }, a)).toThrow('Personal');
    expect(loadSettings(box.dataDir).merged_projects).toEqual({});
  });

  it('follows a second rename, and a rename back', () => {
    const [memory, a, b, c] = [open(), folder('a'), folder('b'), folder('c')];
    remember(memory, a, 'Tabs.');
    mergeProjects(memory, a, b);
    mergeProjects(memory, b, c);
    expect(memory.settings.merged_projects).toEqual({ [a.key]: c.key, [b.key]: c.key });
    mergeProjects(memory, c, a);
    expect(memory.settings.merged_projects).toEqual({ [b.key]: a.key, [c.key]: a.key });
    expect(homes(memory)).toEqual([[a.key, 1, false]]);
  });

  it.each([
    [true, false],
    [false, true],
    [true, true],
  ])("ends in the new project's store (own stores: old %s, new %s)", (...isolated) => {
    const [old, renamed] = [repo('stale', OLD), repo('shop', NEW)];
    const memory = open();
    for (const [index, project] of [old, renamed].entries()) {
      remember(memory, project, `Tabs ${index}.`);
      if (isolated[index]) isolateProject(memory, project);
    }
    mergeProjects(memory, old, renamed);
    spoolTurn('Tabs later.', undefined, { cwd: old.root });
    expect(found(memory, 'tabs')).toHaveLength(3);
    expect(homes(memory)).toEqual([[NEW, 3, isolated[1]]]);
    expect(existsSync(box.path('stale/.hive-mind'))).toBe(false);
  });
});

describe('link', () => {
  const recallable = (project, host = 'codex') => {
    const memory = open();
    const audience = { ...newcomer(project), host };
    const views = memory.as(readerOf(audience), () => viewsFor(memory, audience, { linked: true }));
    return lookUp(views, project, 'tabs', { limit: 10 })
      .map(({ content }) => content)
      .sort();
  };

  it('holds both ways, does not chain, stays out of briefings, and is undone from either end', () => {
    const [memory, a, b, chat] = [open(), folder('shop'), folder('b'), { key: 'source:chatgpt' }];
    for (const [name, project] of Object.entries({ a, b, chat })) remember(memory, project, `Tabs ${name}.`);
    linkProjects(memory, a, b);
    linkProjects(memory, b, chat);
    expect([recallable(a), recallable(b)]).toEqual([
      ['Tabs a.', 'Tabs b.'],
      ['Tabs a.', 'Tabs b.', 'Tabs chat.'],
    ]);
    expect(briefing().items).toHaveLength(1);
    unlinkProjects(memory, b, a);
    expect(recallable(a)).toEqual(['Tabs a.']);
    expect(() => unlinkProjects(memory, b, a)).toThrow('Its links: source:chatgpt');
  });

  it('reads an own store, obeys limits and exclusions there, and does without a broken one', () => {
    const [memory, a, b] = [open(), folder('shop'), repo('b', NEW)];
    remember(memory, b, 'Tabs b.');
    isolateProject(memory, b);
    linkProjects(memory, a, b);
    const under = (settings, host?) => {
      box.settings({ ...memory.settings, ...settings });
      return recallable(a, host).length;
    };
    const limit = { project_hosts: { '~/b': ['codex'] } };
    expect([
      under(limit),
      under(limit, 'cursor'),
      under({ exclude: ['~/b'] }),
      under({ allow: ['~/shop'] }),
    ]).toEqual([1, 0, 0, 0]);
    memory.close();
    box.write('b/.hive-mind/workspace.mind', 'not a database'.repeat(100));
    expect(under({})).toBe(0);
  });

  it('outlasts a merge, and a folder gaining a remote', () => {
    const [memory, a, b, c] = [open(), folder('shop'), folder('b'), folder('c')];
    remember(memory, b, 'Tabs b.');
    linkProjects(memory, a, b);
    mergeProjects(memory, b, c);
    expect(recallable(repo('shop', NEW))).toEqual(['Tabs b.']);
  });
});

describe('isolate', () => {
  const OWN = 'shop/.hive-mind/workspace.mind';
  const unnamed = { source: 'gemini', turnId: undefined, sessionId: 'unnamed' };

  function fill() {
    const [memory, project] = [open(), folder('shop')];
    const [prompt, reply] = spoolTurn('Which aardvark?', 'The striped aardvark.');
    spoolTurn('An aardvark with no turn id.', undefined, unnamed);
    spoolTurn('Elsewhere.', undefined, { cwd: box.folder('other'), sessionId: 'other' });
    const items = [{ id: reply.id, start: 0, end: 11 }];
    writeToSpool(box.dataDir, {
      kind: 'injection',
      project,
      host: 'codex',
      sessionId: 'past',
      at: 1,
      promptId: prompt.id,
      items,
    });
    drain(memory);
    setPinned(memory, reply.id, true);
    const snapshot = () => {
      const now = open();
      const injected = injectedReport(now, now.viewsOf(project), 'past');
      return [records(now).sort((a, b) => a.id.localeCompare(b.id)), injected, found(now, 'aardvark').sort()];
    };
    return { memory, project, reply, snapshot };
  }

  it('moves everything there and back, and leaves no text behind', () => {
    const { memory, project, snapshot } = fill();
    const before = snapshot();
    const reharvested = () => {
      const frame = encodeFrame({
        ...unnamed,
        type: 'prompt',
        cwd: shop(),
        text: 'An aardvark with no turn id.',
      });
      return new Intake(memory, memory.pathFor(project)).fromHistory(frame, new Reading()).outcome;
    };
    expect(isolateProject(memory, project)).toMatchObject({ moved: 3, store: box.path(OWN), unscrubbed: [] });
    expect([snapshot(), reharvested(), box.filesHolding('aardvark')]).toEqual([before, 'duplicate', []]);
    expect(undoIsolation(memory, project).moved).toBe(3);
    expect([snapshot(), reharvested(), box.files(shop())]).toEqual([before, 'duplicate', []]);
  });

  it('keeps forgetting for good', () => {
    const { memory, project, reply } = fill();
    isolateProject(memory, project);
    erase(memory, reply.id);
    expect(box.filesHolding('striped', box.home)).toEqual([]);
    undoIsolation(memory, project);
    writeToSpool(box.dataDir, { kind: 'frame', frame: reply });
    expect(stored(memory)).not.toContain(reply.content);
  });

  it.each([
    ['there', isolateProject],
    ['back', undoIsolation],
  ])('loses nothing when the way %s is cut short, and finishes on a second run', (way, move) => {
    const { memory, project, snapshot } = fill();
    const before = snapshot();
    if (way === 'back') isolateProject(memory, project);
    vi.spyOn(memory, 'reloadSettings').mockImplementationOnce(() => {
      throw new Error('killed');
    });
    expect(() => move(memory, project)).toThrow('killed');
    expect(new Set(found(open(), 'aardvark')).size).toBe(3);
    move(open(), project);
    expect(snapshot()).toEqual(before);
    expect(box.filesHolding('aardvark', way === 'back' ? shop() : box.dataDir)).toEqual([]);
  });

  it('turns away a hook that read the settings before the move, and keeps its turn', () => {
    const { memory, project } = fill();
    const hook = open();
    isolateProject(memory, project);
    spoolTurn('A late aardvark.');
    expect(() => drain(hook)).toThrow('locked');
    expect(found(open(), 'late')).toEqual(['A late aardvark.']);
    expect(box.filesHolding('aardvark')).toEqual([]);
  });

  it('serves every clone from the one store', () => {
    const [memory, first, second] = [open(), repo('shop', NEW), repo('second', NEW)];
    remember(memory, second, 'Tabs before.');
    isolateProject(memory, first);
    remember(memory, second, 'Tabs after.');
    expect([found(memory, 'tabs', second.root).length, homes(memory)]).toEqual([2, [[NEW, 2, true]]]);
  });

  it('trusts a store that came with the folder only when told to, and follows no link', () => {
    const { memory, project } = fill();
    isolateProject(memory, project);
    memory.close();
    const [clone, planted] = [folder('clone'), box.write('clone/.hive-mind/workspace.mind', '')];
    copyFileSync(box.path(OWN), planted);
    expect(() => isolateProject(memory, clone)).toThrow('--adopt');
    rmSync(shop(), { recursive: true });
    isolateProject(memory, clone, { adopt: true });
    mergeProjects(memory, project, clone);
    expect(found(memory, 'aardvark', clone.root)).toHaveLength(3);

    const linked = folder('linked');
    symlinkSync(box.folder('public'), box.path('linked/.hive-mind'), 'junction');
    expect(() => isolateProject(memory, linked)).toThrow('symbolic link');
    expect(() => isolateProject(memory, { key: 'source:chatgpt' })).toThrow('no folder');
  });
});
