// What becomes of a learned fact: how it is told, replaced, judged and erased.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { lookUp } from '@hive-mind/core';
import { resolveProject } from '@hive-mind/shim-core/internal';
import { describe, expect, it } from 'vitest';
import { box } from '#testing/isolate';
import { connect } from '../../mcp-server/tests/kit';
import {
  asUser,
  briefing,
  CENTS,
  cli,
  DECISION,
  fact,
  learn,
  learned,
  next,
  RULE,
  recalled,
  SUMMARY,
  said,
  shop,
  under,
  useShop,
} from './kit';

useShop();

const LEARNED = 'How the user likes';
const QUESTION = 'How did we handle currency rounding for money?';
const rules = (...flags) => cli('rules', '--json', ...flags).json.rules;

function seed() {
  const sources = said('a', 9, CENTS);
  const [decision, rule, summary] = learn(DECISION, RULE, SUMMARY).ids;
  return { sources, decision, rule, summary };
}

function repeatRule(sessionId, daysAgo) {
  const sources = said(sessionId, daysAgo, ['again, hit the real database please', 'Done.']);
  const { ids } = learn((handle) =>
    fact('rule', 'Hit the database in other words.', 'hit the real database', { repeats: handle(RULE.text) }),
  );
  return { sources, id: ids[0] };
}

describe('is told', () => {
  it("as a model's until the user accepts it", () => {
    const { sources, decision, rule } = seed();
    expect(under(LEARNED)).toEqual([`learned by a model: ${RULE.text}`]);
    expect(under('Decisions')).toEqual([`learned by a model: ${DECISION.text}`]);
    expect(under('Where work stopped')).toEqual([`learned by a model (session on main): ${SUMMARY.text}`]);
    expect(rules()).toMatchObject([
      { id: rule, status: 'suggested', author: 'model', sources: [sources[2]] },
    ]);

    cli('rules', 'accept', rule);
    cli('learn', 'accept', decision.slice(0, 6));
    expect([under(LEARNED), under('Standing rules'), under('Decisions')]).toEqual([
      [],
      [`accepted by the user: ${RULE.text}`],
      [`accepted by the user: ${DECISION.text}`],
    ]);
    expect(recalled(QUESTION)).toContain(`accepted by the user: ${DECISION.text}`);
    expect(rules()).toMatchObject([{ id: rule, status: 'active' }]);
  });

  it('by its cues, in place of its turn, and once', () => {
    said('a', 9, CENTS);
    expect(recalled(QUESTION)).toBe('');
    const [id] = learn(DECISION).ids;
    cli('maintenance', '--reindex');
    for (const prompt of [QUESTION, 'Why are our totals integer cents and not Decimal.js?']) {
      expect(recalled(prompt).match(/^- .*/gm)).toEqual([
        expect.stringContaining(`learned by a model: ${DECISION.text}`),
      ]);
      expect(recalled(prompt, [id])).toBe('');
    }
    expect(cli('recall', 'cart totals cents', '--json').json.hits[0].id).toBe(id);
  });

  it('although long turns have more of the words, and to a question that has only a cue', () => {
    said('a', 9, CENTS);
    learn(DECISION);
    for (let nth = 0; nth < 20; nth++)
      said(`noise${nth}`, 5, [
        `Look at the totals of report ${nth}.`,
        `Report ${nth} has totals, cents and a chart: ${'column '.repeat(nth)}`,
      ]);
    for (const prompt of ['Why does the report chart have totals in integer cents?', 'Which currency unit?'])
      expect(recalled(prompt)).toContain(DECISION.text);
    expect(recalled('Add a currency picker to the header of the landing page.')).toBe('');
  });

  it('no more once it is dismissed, even if a model says it again', () => {
    const { decision, rule, summary } = seed();
    cli('learn', 'dismiss', decision, rule, summary);
    repeatRule('b', 5);
    expect(cli('recall', 'currency cart database').stdout).not.toContain('a model');
    expect(
      briefing() + recalled(QUESTION) + recalled('Do we run tests against mocks or the real database?'),
    ).not.toContain('a model');
  });

  it('no more after an undo either, if it was dismissed', () => {
    cli('rules', 'dismiss', seed().rule);
    expect([cli('learn', '--undo', '--since', '2d').code, cli('learn', '--undo').code]).toEqual([2, 0]);
    expect(learn({ ...RULE, text: 'Tests hit the real database.' }).rejections).toMatchObject([
      { reason: 'forgotten' },
    ]);
  });

  it('as the summary of a card only while it covers the whole session', () => {
    seed();
    said('a', 1, ['Now revert the cart change.', 'Reverted the cart to floats.']);
    expect(briefing()).not.toContain(SUMMARY.text);
  });

  it('from the third session on, if it is only a request', () => {
    const text = 'Update the changelog after a change.';
    const told = ['note it in the changelog', 'changelog too please', "don't forget our changelog"].map(
      (words, at) => {
        said(`s${at}`, 9 - at, [words, 'Done.']);
        learn((handle) =>
          fact('request', at ? 'Changelog.' : text, words, { repeats: at ? handle(text) : null }),
        );
        return under(LEARNED);
      },
    );
    expect(told).toEqual([[], [], [`learned by a model (from 3 sessions): ${text}`]]);
  });

  it("not beside the user's own rule that says the same, nor once that is dismissed", () => {
    said('a', 9, ['Never commit straight to main.', 'Understood.']);
    learn(
      fact('rule', 'Never commit straight to main.', 'Never commit straight to main'),
      fact('rule', 'Do not commit straight to main.', 'Never commit straight to main'),
      fact('rule', 'Keep main free of direct commits.', 'Never commit straight to main'),
    );
    expect(learned()).toHaveLength(2);
    expect(under(LEARNED)).toEqual(['learned by a model: Keep main free of direct commits.']);
    cli('rules', 'dismiss', rules().find(({ author }) => author === 'user').id);
    expect(under(LEARNED)).toEqual([]);
  });

  it('in the wiki, with its mark', () => {
    seed();
    cli('compile-wiki');
    const [page] = box.filesHolding('Learned by a model: Cart totals are integer', join(box.dataDir, 'wiki'));
    expect(page).toBeDefined();
  });
});

describe('is replaced', () => {
  const MOCKS = 'Mock the database in tests.';
  function reverse(known) {
    said('c', 0.5, ['the real database is too slow, I prefer mocks in tests after all', 'Mocks are back.']);
    return learn((handle) =>
      fact('rule', MOCKS, 'I prefer mocks in tests after all', { replaces: handle(known) }),
    ).ids[0];
  }

  it('in all its sayings by a later one, and stands again when that is forgotten', () => {
    seed();
    repeatRule('b', 5);
    const later = reverse(RULE.text);
    expect(under(LEARNED)).toEqual([`learned by a model: ${MOCKS}`]);
    expect(recalled('Do we run tests without mocks?')).not.toMatch(/a model: Run tests/);
    cli('forget', later);
    expect(under(LEARNED)).toEqual([`learned by a model (from 2 sessions): ${RULE.text}`]);
  });

  it.each([
    ['accepted', ({ rule }) => cli('rules', 'accept', rule)],
    ['wrote', ({ rule }) => cli('rules', 'edit', rule, 'Run tests against the real database.')],
  ])('only on their say, if the user %s it', (_, makeOwn) => {
    const seeded = seed();
    makeOwn(seeded);
    // What is replaced must be the older.
    const [own] = under('Standing rules');
    said('c', -0.001, [
      'the real database is too slow, I prefer mocks in tests after all',
      'Mocks are back.',
    ]);
    const { job, prompt } = next({ now: true });
    const replaces = /^(\w{6}) \(.*Run tests against/m.exec(prompt)[1];
    const input = JSON.stringify({
      facts: [fact('rule', MOCKS, 'I prefer mocks in tests after all', { replaces })],
    });
    const [later] = box.cli(['learn', 'submit', job, '--json'], { input }).json.ids;
    expect([under('Standing rules'), under(LEARNED)]).toEqual([[own], []]);
    expect(rules().find(({ id }) => id === later)).toMatchObject({
      status: 'suggested',
      would_replace: expect.any(String),
    });
    cli('rules', 'accept', later);
    expect(under('Standing rules')).toEqual([expect.stringContaining(MOCKS)]);
  });

  it("before it is stored, if it is from an old session and goes against the user's newer rule", () => {
    said('a', 60, ['we deploy on Fridays here', 'Deployed.']);
    cli('rules', 'add', 'Deploy on Tuesdays.');
    const { rejections } = learn((handle) =>
      fact('rule', 'Deploy on Fridays.', 'we deploy on Fridays', { replaces: handle('Tuesdays') }),
    );
    expect([rejections[0].reason, under(LEARNED)]).toEqual(['outdated', []]);
  });

  it("never by the agent's words, if it is a rule", () => {
    seed();
    said('c', 1, ['Speed up the tests.', 'The tests use database mocks now.']);
    learn((handle) =>
      fact('decision', 'Tests use database mocks.', 'use database mocks', { replaces: handle(RULE.text) }),
    );
    expect(under(LEARNED)).toHaveLength(1);
  });

  it("by the user's later words, but not by those about what it rejected", () => {
    said('a', 9, ['Which cache?', 'The session cache is Redis. Memcached lost data.']);
    learn(fact('decision', 'The session cache is Redis; Memcached was rejected.', 'session cache is Redis'));
    said('b', 5, ["Let's drop Memcached."]);
    said('bug', 4, [
      'Production is fine, but on my own server the logins still use the local files instead of Redis.',
    ]);
    expect(under('Decisions').join()).toContain('cache is Redis');
    said('c', 1, ["Let's drop Redis."]);
    expect(under('Decisions').join()).not.toContain('cache is Redis');
  });

  it('by a correction of its source', () => {
    const { sources } = seed();
    cli('correct', sources[1], 'Totals are kept as strings.');
    expect(briefing()).not.toContain(DECISION.text);
    expect(recalled(QUESTION)).toMatch(/kept as strings[\s\S]*outdated/);
  });
});

describe('is erased', () => {
  it('with its source and its repeats, which are then learned again', () => {
    const { sources } = seed();
    repeatRule('b', 5);
    cli('compile-wiki');
    expect(cli('forget', sources[2]).stdout).toContain('4 learned facts');
    expect([learned(), box.filesHolding('without mocks')]).toEqual([[], []]);
    expect([learn(DECISION).accepted, learn({ ...RULE, quote: 'hit the real database' }).accepted]).toEqual([
      1, 1,
    ]);
  });

  it('with the last of its sources, if it was accepted', () => {
    const { rule } = seed();
    const repeat = repeatRule('b', 5);
    cli('rules', 'accept', rule);
    cli('forget', '--session', 'a', '--yes');
    cli('maintenance', '--repair');
    expect(under('Standing rules')).toHaveLength(1);
    cli('forget', repeat.sources[0]);
    expect([learned(), box.filesHolding('without mocks')]).toEqual([[], []]);
  });

  it('with a fact that it took a name from, and is hidden with that one', () => {
    said('a', 9, ['Where are the keys?', 'The keys are kept at vault.corp.example.'], {
      cwd: box.folder('shop/client'),
    });
    learn(fact('decision', 'Keys are kept at vault.corp.example.', 'The keys are kept'));
    said('b', 5, ['Rotate the keys.', 'The keys are rotated monthly now.']);
    expect(
      learn(fact('decision', 'Keys at vault.corp.example are rotated monthly.', 'keys are rotated monthly'))
        .accepted,
    ).toBe(1);
    box.settings({ exclude: ['~/shop/client'] });
    const agent = { kind: 'tool', host: 'codex', project: resolveProject(shop), folder: shop };
    expect(
      asUser((memory) =>
        memory.as(agent, () => lookUp(memory.viewsOf(agent.project), agent.project, 'vault', { limit: 9 })),
      ),
    ).toEqual([]);
    cli('forget', '--session', 'a', '--yes');
    expect(box.filesHolding('vault.corp')).toEqual([]);
  });

  it('with any turn that its model saw, unless it was accepted, and the rest is learned again', () => {
    const { sources, rule } = seed();
    cli('rules', 'accept', rule);
    cli('forget', sources[0]);
    expect(learned().map(({ id }) => id)).toEqual([rule]);
    expect(next().prompt).toContain('integer cents');
  });

  it('with its repeats when it is named, and stays so', async () => {
    seed();
    const { call } = await connect({ folder: 'shop' });
    await call('forget_memory', { id: repeatRule('b', 5).id });
    expect([box.filesHolding('without mocks'), next(), box.frames().length]).toEqual([[], undefined, 8]);
    cli('learn', '--undo');
    expect(learn(RULE).rejections).toMatchObject([{ reason: 'forgotten' }]);
  });

  it('by --undo, unless it was accepted, and can then be learned again', () => {
    const { rule } = seed();
    cli('rules', 'accept', rule);
    expect(cli('learn', '--undo', '--dry-run', '--json').json).toEqual({ removed: 0, would_remove: 2 });
    expect(cli('learn', '--undo', '--json').json).toEqual({ removed: 2 });
    expect([learned().map(({ id }) => id), box.frames().length]).toEqual([[rule], 6]);
    expect(learn(DECISION)).toMatchObject({ accepted: 1 });
    expect(briefing()).toContain(DECISION.text);
  });
});

describe('travels', () => {
  function moveToNewMachine(prepare = (_) => {}) {
    cli('export', '--out', box.path('all.jsonl'));
    const before = briefing();
    rmSync(box.dataDir, { recursive: true });
    prepare();
    cli('import', box.path('all.jsonl'));
    return before;
  }

  it('in an export, with its verdict, and its session is not paid for twice', () => {
    cli('rules', 'accept', seed().rule);
    expect([moveToNewMachine(), next()]).toEqual([briefing(), undefined]);
    expect(recalled(QUESTION)).toContain(DECISION.text);
  });

  it('not to a machine that has forgotten its source', () => {
    seed();
    moveToNewMachine(() => cli('forget', said('a', 9, CENTS)[1]));
    expect(box.filesHolding('Decimal.js')).toEqual([]);
  });

  it("into a project's own store", () => {
    seed();
    said('idle', 5, ['Hello.', 'Hello.']);
    learn();
    expect(cli('project', 'isolate').code).toBe(0);
    expect([under(LEARNED).length, next()]).toEqual([1, undefined]);
    said('b', 1, ['Rename the basket.', 'The basket is called a cart now.']);
    learn(fact('decision', 'The basket is called a cart.', 'called a cart now'));
    expect(box.filesHolding('called a cart')).toEqual([]);
    expect(briefing()).toContain('The basket is called a cart.');
  });
});
