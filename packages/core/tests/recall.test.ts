import { resolveProject } from '@hive-mind/shim-core/internal';
import { describe, expect, it } from 'vitest';
import { box } from '#testing/isolate';
import { folderAt } from '#testing/memory';
import { newcomer } from '../src/context/audience';
import { serve } from '../src/engine';
import { drain } from '../src/ingest/drain';
import { lookUp } from '../src/look-up';
import { explainHook } from '../src/reports/explain-hook';
import { periodNamedIn } from '../src/search/dates';
import { briefing, daysAgo, found, note, open, recalled, shop, spoolTurn, stored } from './kit';

let sessions = 0;
/** A turn in a session of its own. */
const past = (days, prompt, reply?, fields = {}) =>
  spoolTurn(prompt, reply, { timestamp: daysAgo(days), sessionId: `s${sessions++}`, ...fields });

function hits(query, options = {}) {
  const memory = open();
  drain(memory);
  const project = resolveProject(shop());
  return lookUp(memory.viewsOf(project), project, query, { limit: 10, ...options });
}
const texts = (query, options = {}) => hits(query, options).map(({ content }) => content);

function injected(prompt, audience = {}) {
  drain(open());
  const request = { audience: { ...newcomer(resolveProject(shop())), ...audience }, maxBytes: 2500, prompt };
  return serve(folderAt(box.dataDir), { op: 'recall', ...request })?.text;
}

describe('ranking', () => {
  it('finds an answer by the words of its question, but one word only where it stands', () => {
    past(1, 'which port does the mail catcher use?', 'It listens on 1025.');
    expect(texts('mail catcher port')).toContain('It listens on 1025.');
    expect(texts('catcher')).toEqual(['which port does the mail catcher use?']);
  });

  it('prefers the turn whose session is about the rest of the query', () => {
    for (const prompt of ['the thumbnail worker', 'ok', 'fine', 'timeout one'])
      spoolTurn(prompt, undefined, { sessionId: 'thumbnails', timestamp: daysAgo(9) });
    past(1, 'timeout two');
    expect(texts('thumbnail timeout').filter((text) => text.startsWith('timeout'))).toEqual([
      'timeout one',
      'timeout two',
    ]);
  });

  it('prefers a rule to a remark, and otherwise the later of two', () => {
    past(3, 'Always gzip exports.');
    past(2, 'Sunday gzip exports.');
    past(1, 'Monday gzip exports.');
    expect(texts('gzip exports').map((text) => text.split(' ')[0])).toEqual(['Always', 'Monday', 'Sunday']);
  });

  it('prefers the date that the query names, and answers for a day alone', () => {
    past(1, 'tune the cache', 'Raised the cache to 2 GB.');
    spoolTurn('tune the cache', 'Raised the cache to 1 GB.', { timestamp: '2025-03-14T12:00:00Z' });
    expect(texts('cache raised in March 2025')[0]).toContain('1 GB');
    expect(injected('what did we do yesterday?')).toMatch(/^(?![\s\S]*1 GB)[\s\S]*2 GB/);
  });

  it.each(['which things did we finish yesterday', "show me yesterday's sessions"])(
    "gives that day's sessions for %j",
    (question) => {
      past(40, 'which things did we finish yesterday in the sessions table?', 'The index.');
      past(1, 'tune the cache', 'Raised the cache to 2 GB.');
      expect(injected(question)).toMatch(/\(session.*tune the cache/);
    },
  );

  it('prefers a turn that edited a file which this session has edited', () => {
    past(9, 'rounding', 'Rounding is half up in carts.', { files: ['src/cart.ts'] });
    past(8, 'rounding', 'Rounding is half even in taxes.', { files: ['src/tax.ts'] });
    past(0, 'go', 'Edited.', { files: ['src/cart.ts'], sessionId: 'now' });
    const first = (audience) => /half (\w+)/.exec(injected('how do we do rounding', audience))[1];
    expect([first({}), first({ host: 'codex', sessionId: 'now' })]).toEqual(['even', 'up']);
  });

  it('finds an old turn under hundreds that each share one of its words', () => {
    past(99, 'ledger export', 'The ledger export skips refunds.');
    for (let index = 0; index < 250; index++)
      past(5, `ledger ${index}x`, `export ${index}y`, { sessionId: 'noise' });
    expect(injected('ledger export refunds')).toContain('skips refunds');
  });
});

it.each([
  ['on 8 May, 2023', '2023-05-08', '2023-05-09'],
  ['May 8th 2023', '2023-05-08', '2023-05-09'],
  ['the 3rd of Sep 2025', '2025-09-03', '2025-09-04'],
  ['since 2026-02-28', '2026-02-28', '2026-03-01'],
  ['December 2025', '2025-12-01', '2026-01-01'],
  ['in 2024', '2024-01-01', '2025-01-01'],
  ['yesterday', '2026-06-16', '2026-06-17'],
  ['last week', '2026-06-08', '2026-06-15'],
  ['last month', '2026-05-01', '2026-06-01'],
  ['on Monday', '2026-06-15', '2026-06-16'],
  ['3 days ago', '2026-06-14', '2026-06-15'],
  ['it may march on port 2024', undefined, undefined],
  ['a constructor ago', undefined, undefined],
])('reads the date in %j', (text, start, end) => {
  const local = (day) => new Date(`${day}T00:00`).getTime();
  expect(periodNamedIn(text, [], new Date('2026-06-17T12:00'))).toEqual(
    start && { start: local(start), end: local(end) },
  );
});

describe('filters', () => {
  it.each([
    [{ since: Date.parse(daysAgo(3)) }, ['vat new']],
    [{ host: 'cursor' }, ['vat new']],
    [{ file: 'tax.ts' }, ['vat done', 'vat old']],
    [{ file: 'src' }, ['vat done', 'vat old']],
    [{ file: 'ax.ts' }, []],
    [{ importance: 'important' }, ['vat done']],
    [{ host: "' OR 1 --" }, []],
  ])('%j hold with a query and without', (filter, expected) => {
    past(9, 'vat old', 'vat done', { files: ['src/tax.ts'] });
    past(1, 'vat new', undefined, { source: 'cursor' });
    for (const query of ['vat', '', 'vat yesterday']) expect(texts(query, filter).sort()).toEqual(expected);
  });

  it('reach past any number of better hits that they leave out', () => {
    past(9, 'a remark on vat among many other words', undefined, { source: 'cursor' });
    for (let index = 0; index < 100; index++) past(1, `vat ${index}`);
    expect(texts('vat', { host: 'cursor' })).toHaveLength(1);
  });
});

describe('an injection', () => {
  it('gives only the latest of turns that say nearly the same', () => {
    const reply =
      'The staging deploy needs the VPN, a fresh kubeconfig, the bastion tunnel and a signed image';
    past(3, 'deploy staging', `${reply}.`);
    past(1, 'deploy staging', `${reply} too.`);
    past(2, 'deploy staging', `${reply}, okay.`);
    expect(injected('staging deploy kubeconfig').match(/signed image.*/g)).toEqual(['signed image too.']);
  });

  it('depends on eagerness', () => {
    past(1, 'The webhook retry uses a fixed backoff.');
    // Each word that memory lacks makes the match a smaller part of the prompt.
    const prompts = Array.from({ length: 25 }, (_, extra) =>
      ['add webhook backoff', ...Array.from({ length: extra }, (_, index) => `w${index}x`)].join(' '),
    );
    const [quiet, balanced, eager] = ['quiet', 'balanced', 'eager'].map((eagerness) => {
      box.settings({ eagerness });
      return prompts.filter((prompt) => injected(prompt)).length;
    });
    expect(quiet).toBeLessThan(balanced);
    expect(balanced).toBeLessThan(eager);
  });

  it('is explained as the hook decides it', () => {
    const memory = open();
    const id = note(memory, 'The webhook retry uses a fixed backoff.');
    const explain = (prompt) => explainHook(memory, resolveProject(shop()), prompt);
    expect(explain('webhook retry')).toMatchObject({ injects: true, ids: [id] });
    expect(explain('run the tests')).toMatchObject({
      injects: false,
      reason: expect.stringContaining('No word'),
    });
    const prompt = 'add a grafana panel for webhook latency';
    expect(explain(prompt)).toMatchObject({ injects: false, unknown: expect.arrayContaining(['grafana']) });
    expect(recalled(prompt)).toBeUndefined();
  });
});

it('briefs on where work stopped on this branch, before later work on another', () => {
  box.repo('shop');
  past(5, 'fix the cart', 'The cart is half fixed.', { branch: 'main', sessionId: 'cart' });
  past(4.9, 'an unanswered prompt', undefined, { sessionId: 'cart' });
  for (const days of [3, 2, 1]) past(days, `restyle ${days}`, `Restyled ${days}.`, { branch: 'theme' });
  expect(briefing().text).toMatch(
    /## Where work stopped\n.*\n.*half fixed.*\n.*\n## Recent work on other branches\n[\s\S]*Restyled 1/,
  );
  expect(found(open(), '')).toContain('The cart is half fixed.');
});

it('takes a prompt and its reply for one turn, whatever was stored between them', () => {
  const turn = { turnId: 'one' };
  spoolTurn('Why does the ferry timetable import fail?', undefined, turn);
  spoolTurn('Check the logs too.', undefined, turn);
  spoolTurn('Something else, in another session.', 'Done.', { sessionId: 'other' });
  spoolTurn('Why does the ferry timetable import fail?', 'A stray tab in row nine.', turn);
  stored(open());
  expect(recalled('Why did the ferry timetable import fail?')).toContain('stray tab');
});
