import {
  appendFileSync,
  existsSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isolateProject, mergeProjects, undoIsolation } from '@hive-mind/cli';
import { compact, correct, drain, forget, maintain, selectFrames, setPinned } from '@hive-mind/core';
import { resolveProject, SAVED_BY_AGENT } from '@hive-mind/shim-core/internal';
import { describe, expect, it } from 'vitest';
import { box } from '#testing/isolate';
import { daysAgo, note, open, shop, spoolTurn } from '../../core/tests/kit';
import { addConcepts, saveEntity } from '../src/graph/edit';
import { updateGraph } from '../src/graph/update';
import { compileWiki, unlinkVault } from '../src/wiki/compile';
import { listPages, readPage, searchPages, wikiHealth } from '../src/wiki/pages';

const project = () => resolveProject(shop());
const author = () => ({ ...SAVED_BY_AGENT, source: 'codex', project: project() });
const vault = () => box.path('My Vault');
const erase = (memory, id) => forget(memory, selectFrames(memory, { ids: [id] }));
const turn = (days, prompt, reply, fields = {}) =>
  spoolTurn(prompt, reply, { timestamp: daysAgo(days), sessionId: `day-${days}`, ...fields }).map(
    ({ id }) => id,
  );

function compile(memory, options = {}) {
  drain(memory);
  updateGraph(memory.allViews());
  return compileWiki(memory, memory.allViews(), options);
}

function page(memory, slug = 'project') {
  drain(memory);
  return readPage(memory, project(), slug)?.markdown;
}
const under = (markdown, heading) => markdown.split(`\n## ${heading}\n`)[1]?.split('\n## ')[0] ?? '';
const pagesIn = (folder) => box.files(folder).map((name) => [name, readFileSync(join(folder, name), 'utf8')]);
const holders = (text) => box.filesHolding(text, box.home);

const DECISIONS = 'Decisions and notes in force';
const linesUnder = (markdown, heading) => under(markdown, heading).trim().split('\n');

/** A rule, a decision that was reversed, and some talk. */
function history() {
  return {
    rule: turn(50, 'Never log card numbers from Stripe.', 'Understood, the Stripe logger leaves them out.'),
    old: turn(
      40,
      'We decided to use BullMQ for background jobs.',
      'BullMQ keeps them in Redis, as declared in `src/jobs/queues.ts`.',
    ),
    change: turn(
      30,
      'Totals are off',
      'Amounts are now integer cents, in `src/money/cents.ts`. Stripe gets the same.',
    ),
    talk: turn(20, 'Tests?', 'All tests in `src/money/cents.test.ts` now pass.'),
    reversal: turn(
      10,
      'Use pg-boss instead of BullMQ.',
      'Jobs have left Redis for pg-boss, as declared in `src/jobs/queues.ts`.',
    ),
  };
}

describe('pages', () => {
  it('give what is in force, and what it replaced', () => {
    const { rule, old, reversal } = history();
    const memory = open();
    const markdown = page(memory);
    expect(under(markdown, 'Rules')).toMatch(new RegExp(`\\n- You: “Never log card numbers.*${rule[0]}`));
    expect(linesUnder(markdown, DECISIONS)).toEqual([
      expect.stringMatching(`^- You: “Use pg-boss.*${reversal[0]}`),
      expect.stringMatching(`^  - Before: You: “We decided to use BullMQ.*${old[0]}`),
      expect.stringContaining('[BullMQ](package-bullmq.md)'),
    ]);
    expect(page(memory, 'BullMQ')).toContain('Before: You: “We decided to use BullMQ');
    expect(linesUnder(page(memory, 'Redis'), 'Corrected or replaced')).toEqual([
      expect.stringMatching('^- You: “Use pg-boss'),
      expect.stringMatching(`^  - Before: BullMQ keeps them in Redis.*${old[1]}`),
    ]);
    expect(wikiHealth(memory, project())).toMatchObject({
      rules: 1,
      decisions: 1,
      issues: [{ kind: 'inferred_reversal', frames: [reversal[0], old[0]] }],
    });
  });

  it('follow a correction and a pin', () => {
    const memory = open();
    const id = note(memory, 'Invoices are numbered by year.');
    const { id: right } = correct(memory, id, 'Invoices are numbered by legal entity.', 'cli');
    setPinned(memory, right, true);
    expect(under(page(memory), DECISIONS)).toMatch(/^\n- .*by legal entity.*\n {2}- Before: .*by year/);
    expect(under(page(memory), 'Pinned')).toContain(right);
  });

  it('cite a stored frame for every statement, quote it word for word, and link only to pages that exist', () => {
    history();
    const memory = open();
    const files = new Map(pagesIn(compile(memory).folders[0]));
    const statements = [...files.values()]
      .flatMap((text) => text.replace(/## Main subjects\n\n(?:- .*\n)*/, '').split('\n'))
      .filter((line) => /^ *- (?!See |\[.*, \d+ turns$|[\d-]{10}$)/.test(line));
    expect(statements.length).toBeGreaterThan(15);
    for (const line of statements) {
      const [, id] = /`([0-9a-z]{14})`\)/.exec(line);
      const words = /^ *- (?:Named with .*(?= \()|(?:\w+: )*“?(.*?)”?) \(\d{4}-/.exec(line)?.[1] ?? '';
      expect(memory.require(id).record.content, line).toContain(words);
    }
    const targets = [...files.values()].flatMap((text) =>
      [...text.matchAll(/\]\((.*?)\)/g)].map(([, name]) => name),
    );
    expect(new Set(targets)).toEqual(new Set(files.keys()));
  });

  it('can be asked for about any topic, and searched', () => {
    history();
    const memory = open();
    drain(memory);
    for (let tries = 0; tries < 2; tries++) addConcepts(memory, author(), ['integer cents', 'Stripe']);
    expect(selectFrames(memory, { project: project().key })).toHaveLength(12);
    expect(page(memory, 'concept-integer-cents')).toContain('Amounts are now integer cents');
    const slugs = (query, type?) => searchPages(memory, project(), query, type).map(({ slug }) => slug);
    expect(slugs('stripe')[0]).toBe('service-stripe');
    expect(slugs('card NUMBERS', 'entity')).toEqual(['service-stripe']);
  });

  it("hold nothing of another project's, nor what is personal", () => {
    const memory = open();
    turn(1, 'Always use Kafka.', 'Kafka it is.', { cwd: box.folder('other') });
    note(memory, 'I live in Lisbon.', { personal: true });
    note(memory, 'Integer cents.');
    const folderOf = (name) => compile(memory).folders.find((path) => basename(path).startsWith(name));
    const wordsIn = (name) => [...new Set(String(pagesIn(folderOf(name))).match(/Kafka|Lisbon|cents/g))];
    expect(['shop', 'other', 'personal'].map(wordsIn)).toEqual([['cents'], ['Kafka'], ['Lisbon']]);
  });

  it('get safe and distinct file names, whatever their subjects are called', () => {
    const memory = open();
    const names = [
      '../../escape',
      'C++',
      'C#',
      'c',
      'CON',
      'index',
      '😀',
      '*',
      'a\\b:c',
      '語'.repeat(200),
      'İ'.repeat(99),
    ];
    for (const name of names) saveEntity(memory, author(), { type: 'concept', name });
    const [folder] = compile(memory).folders;
    const files = box.files(box.home).filter((path) => path.endsWith('.md'));
    expect(new Set(files.map((path) => path.toLowerCase())).size).toBe(names.length + 3);
    for (const path of files) {
      expect(dirname(box.path(path))).toBe(folder);
      expect(basename(path)).toMatch(/^[\p{L}\d-]+\.md$/u);
    }
    expect(listPages(memory, project()).map(({ name }) => name)).toEqual(expect.arrayContaining(names));
  });
});

describe('compiling', () => {
  it('writes only the pages that have changed, and mends one that is missing', () => {
    history();
    const memory = open();
    const { pagesCreated, folders } = compile(memory);
    const inodes = () =>
      new Map(box.files(folders[0]).map((name) => [name, statSync(join(folders[0], name)).ino]));
    const before = inodes();
    for (const full of [false, true])
      expect(compile(memory, { full })).toMatchObject({ pagesUpdated: 0, pagesUnchanged: pagesCreated });
    turn(1, 'Refunds?', 'Stripe holds a refund for five days.');
    compile(memory);
    const rewritten = [...inodes()]
      .filter(([name, inode]) => before.get(name) !== inode)
      .map(([name]) => name);
    expect(rewritten).toEqual(['health.md', 'index.md', 'project.md', 'service-stripe.md']);
    rmSync(join(folders[0], 'project.md'));
    expect(compile(memory)).toMatchObject({ pagesCreated: 1, pagesUpdated: 0 });
  });

  it('notices a reply that was rewritten, and a new pin', () => {
    const memory = open();
    const fields = { turnId: 'one', timestamp: daysAgo(1) };
    const [, id] = turn(1, 'Rounding?', 'We decided to round up.', fields);
    compile(memory);
    turn(1, 'Rounding?', 'We decided to round down.', fields);
    const text = () => readFileSync(join(compile(memory).folders[0], 'project.md'), 'utf8');
    expect(text()).toContain('round down');
    setPinned(memory, id, true);
    expect(text()).toContain('## Pinned');
  });

  it('writes nothing through a symbolic link', () => {
    const memory = open();
    note(memory, 'Integer cents.');
    symlinkSync(box.folder('elsewhere'), join(box.dataDir, 'wiki'));
    expect(() => compile(memory)).toThrow('symbolic link');
    expect(box.files(box.path('elsewhere'))).toEqual([]);
  });
});

describe('a vault', () => {
  const exported = (memory) =>
    compile(memory, { vault: vault() }).folders.find((path) => path.startsWith(vault()));

  it('has wikilinks that resolve, and is kept up to date from then on', () => {
    history();
    const memory = open();
    const folder = exported(memory);
    const links = pagesIn(folder).flatMap(([, text]) =>
      [...text.matchAll(/\[\[(.*?)\|/g)].map(([, path]) => `${path}.md`),
    );
    expect(new Set(links)).toEqual(new Set(box.files(vault())));
    expect(box.read(join(folder, 'service-redis.md'))).toMatch(
      /^---\n.*\naliases: \["Redis"\]\ntags: \[hive-mind\/entity\]\n---\n/,
    );
    note(memory, 'Ship on Tuesdays.');
    compile(memory);
    expect(box.filesHolding('Tuesdays', folder)).toEqual(['project.md']);
  });

  it("keeps the user's notes and edits, and says so", () => {
    const { rule } = history();
    const memory = open();
    const folder = exported(memory);
    const [mine, edited, resaved] = ['mine.md', 'service-stripe.md', 'project.md'].map((name) =>
      join(folder, name),
    );
    writeFileSync(mine, 'Mine.');
    appendFileSync(edited, 'My remark.');
    writeFileSync(resaved, `\ufeff${box.read(resaved).replaceAll('\n', '\r\n')}`);
    expect(compile(memory, { full: true }).skipped).toEqual([edited]);
    expect(erase(memory, rule[0])).toEqual([edited]);
    expect(box.filesHolding('card numbers', folder)).toEqual(['service-stripe.md']);
    expect(unlinkVault(memory.allViews(), vault())).toEqual([edited]);
    compile(memory, { full: true });
    expect(box.files(folder)).toEqual(['mine.md', 'service-stripe.md']);
  });

  it('is named by forget while it is out of reach, and scrubbed once it is back', () => {
    const memory = open();
    const id = note(memory, 'Zanzibar is the code name.');
    note(memory, 'Integer cents.');
    const folder = exported(memory);
    renameSync(vault(), box.path('unplugged'));
    expect(erase(memory, id)).toEqual([folder]);
    expect([compile(memory).skipped, existsSync(vault())]).toEqual([[vault()], false]);
    renameSync(box.path('unplugged'), vault());
    maintain(memory, { compact: true });
    expect(holders('zanzibar')).toEqual([]);
  });

  it('loses a forgotten frame at once, as the wiki does, from text, titles and file names', () => {
    history();
    const memory = open();
    const ids = ['We decided on src/zanzibar.ts.', 'Redis backs src/zanzibar.ts.'].map((text) =>
      note(memory, text),
    );
    const folder = exported(memory);
    expect(box.files(folder)).toContain('file-src-zanzibar-ts.md');
    expect(ids.flatMap((id) => erase(memory, id))).toEqual([]);
    expect([holders('zanzibar'), box.files(box.home).filter((path) => path.includes('zanzibar'))]).toEqual([
      [],
      [],
    ]);
    expect(holders('pg-boss')).toEqual(
      expect.arrayContaining([join('My Vault', basename(folder), 'project.md')]),
    );

    forget(memory, selectFrames(memory, { project: project().key }));
    expect(box.files(box.home).filter((path) => path.endsWith('.md'))).toEqual([]);
  });

  it('loses only the pages that cite a prompt which compaction removes, until they are made again', () => {
    history();
    turn(60, 'Zanzibar goes through Stripe', undefined);
    const memory = open();
    const folder = exported(memory);
    const pages = box.files(folder);
    const citing = ['project.md', 'service-stripe.md'];
    expect(box.filesHolding('zanzibar', folder)).toEqual(citing);
    expect(compact(memory)).toBe(1);
    expect(box.files(folder)).toEqual(pages.filter((name) => !citing.includes(name)));
    maintain(memory, { compact: true });
    expect([box.files(folder), box.filesHolding('zanzibar', folder)]).toEqual([pages, []]);
  });

  it('loses what retention removes', () => {
    turn(100, 'Always say Zanzibar.', 'I will.');
    turn(1, 'Always use cents.', 'I will.');
    exported(open());
    box.settings({ retention_days: 30 });
    maintain(open(), { retention: true });
    expect([holders('zanzibar'), box.filesHolding('cents', vault()).length]).toEqual([[], 1]);
  });
});

describe('when memory moves', () => {
  it('a merge makes two wikis one, and forget reaches both until then', () => {
    const memory = open();
    const old = resolveProject(box.folder('old'));
    const [secret, kept] = ['Zanzibar uses Redis.', 'Sessions are in Redis.'].map((text) =>
      note(memory, text, { project: old }),
    );
    note(memory, 'Locks are in Redis.');
    compile(memory, { vault: vault() });
    mergeProjects(memory, old, project());
    erase(memory, secret);
    expect(holders('zanzibar')).toEqual([]);
    compile(memory);
    for (const root of [vault(), join(box.dataDir, 'wiki')])
      expect(new Set(box.files(root).map((path) => path.split('-')[0]))).toEqual(new Set(['shop']));
    expect(page(memory, 'service-redis')).toContain(kept);
  });

  it("an isolated project's pages leave the data folder for its own, and come back", () => {
    const memory = open();
    saveEntity(memory, author(), { type: 'concept', name: 'Zanzibar', properties: { since: 2020 } });
    compile(memory);
    isolateProject(memory, project());
    expect(dirname(compile(memory).folders[0])).toBe(join(shop(), '.hive-mind', 'wiki'));
    expect(box.filesHolding('zanzibar')).toEqual([]);
    expect(page(memory, 'Zanzibar')).toContain('since: 2020');
    undoIsolation(memory, project());
    expect(box.files(shop())).toEqual([]);
    expect(dirname(compile(memory).folders[0])).toBe(join(box.dataDir, 'wiki'));
  });

  it('a repair takes down the pages that the new store does not know, and rebuilds them when asked', () => {
    const first = open();
    for (let count = 0; count < 60; count++)
      note(first, `Redis holds key ${count}. ${'Filler words. '.repeat(60)}`);
    const { folders } = compile(first, { vault: vault() });
    const [{ store }] = first.allViews();
    const root = store.value("SELECT rootpage FROM sqlite_schema WHERE name = 'graphed'");
    const size = store.value('PRAGMA page_size');
    first.close();
    const path = join(box.dataDir, 'global.mind');
    writeFileSync(path, readFileSync(path).fill(0xff, (root - 1) * size, root * size));

    const memory = open();
    expect(maintain(memory, { repair: true }).repaired).toMatchObject([
      { recovered: 60, vaults: [folders[1]] },
    ]);
    expect(existsSync(folders[0])).toBe(false);
    updateGraph(memory.allViews());
    expect(compileWiki(memory, memory.allViews()).folders).toEqual([folders[0]]);
    expect(box.read(join(folders[0], 'index.md'))).toContain('[Redis](service-redis.md), 60 turns');
  });
});
