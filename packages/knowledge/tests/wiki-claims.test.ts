// A page says "rule", "decided", "replaced" or "you" only where the stored facts do.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { addRule, correct, drain, editRule, judgeRules, setPinned } from '@hive-mind/core';
import { resolveProject, SAVED_BY_AGENT } from '@hive-mind/shim-core/internal';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { daysAgo, note, open, shop, spoolTurn } from '../../core/tests/kit';
import { createRelation, saveEntity } from '../src/graph/edit';
import { compileWiki } from '../src/wiki/compile';
import { listPages, readPage, wikiHealth } from '../src/wiki/pages';

const DECISIONS = 'Decisions and notes in force';
const SAID = 'What was said, newest first';
const REPLACED = 'Corrected or replaced';

const project = () => resolveProject(shop());
const turn = (days, prompt, reply, fields = {}) =>
  spoolTurn(prompt, reply, { timestamp: daysAgo(days), sessionId: `day-${days}`, ...fields }).map(
    ({ id }) => id,
  );

function drained() {
  const memory = open();
  drain(memory);
  return memory;
}

const page = (memory, slug = 'project') => readPage(memory, project(), slug).markdown;
const everyPage = (memory) =>
  listPages(memory, project())
    .map(({ slug }) => page(memory, slug))
    .join('\n');

/** A section's lines, without their citations and links onward. */
const under = (markdown, heading) =>
  (markdown.split(`\n## ${heading}\n`)[1]?.split('\n## ')[0] ?? '')
    .split('\n')
    .filter((line) => line && !line.startsWith('  - See '))
    .map((line) => line.replace(/ \(\d{4}-[^()]*\)$/, ''));

describe('nothing is guessed', () => {
  it('leaves out a turn that was undone', () => {
    for (const days of [1, 2, 3]) turn(days, 'We decided to use Cassandra for `OrderStore`.', 'Done.');
    const memory = drained();
    expect(everyPage(memory)).toContain('Cassandra');
    memory.writable(memory.globalPath).exec(`UPDATE frames SET labels = '{"undone":"true"}'`);
    expect(everyPage(memory)).not.toMatch(/Cassandra|OrderStore/);
  });

  it('takes no reply for a decision, nor for one that replaces another', () => {
    turn(3, 'Draft the notes', 'I went with a short outline for Redis. Shall I save it as a file?');
    turn(2, 'Shorter', 'I replaced the outline with a list for Redis, instead of prose.');
    turn(1, 'Carry on', 'We decided to switch from the list to a table for Redis.');
    const memory = drained();
    expect(wikiHealth(memory, project())).toMatchObject({ rules: 0, decisions: 0, issues: [] });
    expect(everyPage(memory)).not.toMatch(/## (?:Decisions|Corrected)|Before:/);
    expect(under(page(memory, 'Redis'), SAID)).toHaveLength(3);
  });

  it('does not say that a package is used, under the words that it no longer is', () => {
    turn(2, 'How do we fetch?', 'For all of its requests, `src/api.ts` uses axios.');
    turn(1, 'Go over to fetch', 'As of this change, `src/api.ts` no longer uses axios.');
    const memory = drained();
    expect(under(page(memory, 'Axios'), SAID)[0]).toContain('no longer uses axios');
    expect(everyPage(memory)).not.toMatch(/^- Use[sd] /m);
  });

  it('does not say that what was tried and reverted was chosen', () => {
    turn(2, 'Is it any faster?', 'The scripts run with Bun instead of Node.js for a trial.');
    turn(1, 'Undo that', 'Reverted: Bun broke the addon, so the scripts are back on Node.js.');
    expect(everyPage(drained())).not.toMatch(/chosen|passed over|replace[sd]|## Decisions/i);
  });

  it("lists no handoff, even one that gives up what an agent's note chose", () => {
    const memory = open();
    note(memory, 'Thumbnails are cached in Redis.', { ...SAVED_BY_AGENT, timestamp: daysAgo(2) });
    note(memory, 'Invoices are numbered by year.', SAVED_BY_AGENT);
    note(memory, 'We decided to use Valkey instead of Redis.', { ...SAVED_BY_AGENT, kind: 'handoff' });
    const listed = under(page(memory), DECISIONS);
    expect(listed).toContain("- An agent's note: Invoices are numbered by year.");
    expect(listed.join()).not.toContain('Valkey');
  });

  it("gives no paste as the user's words", () => {
    turn(2, 'Explain this log:\nRedis has closed the connection for good.', undefined);
    turn(1, 'Our Redis is shared with the search team, so mind the memory.', undefined);
    expect(under(page(drained(), 'Redis'), SAID)).toEqual([expect.stringMatching(/^- You: “Our Redis/)]);
  });

  it("tells the agent's question from the user's answer", () => {
    const memory = open();
    note(memory, '> Which runner should we use?\nVitest', { kind: 'answer' });
    expect(under(page(memory), DECISIONS)).toEqual(['- Asked “Which runner should we use?” You: “Vitest”']);
  });

  it('marks only the sentence of a long prompt that gave way', () => {
    const rest = 'The rest of the layout can stay as it is. '.repeat(7);
    turn(
      3,
      `We decided to use BullMQ for jobs. ${rest}The receipts come from Stripe once a night, as before.`,
      undefined,
    );
    turn(2, 'Any news?', 'Stripe has sent all of them.');
    turn(1, 'Use pg-boss instead of BullMQ.', undefined);
    const memory = drained();
    expect(under(page(memory, 'BullMQ'), DECISIONS)[1]).toContain('Before: You: “We decided');
    expect(under(page(memory, 'Stripe'), REPLACED)).toEqual([]);
    expect(under(page(memory, 'Stripe'), SAID)).toHaveLength(2);
  });
});

describe('a correction wins', () => {
  const RIGHT = 'Errors are reported to Datadog.';

  it('over the turn that it names, and over a pinned copy', () => {
    const [prompt] = turn(3, 'Errors are reported to Sentry.', 'I see, `src/api.ts` uses Sentry.');
    const [, copy] = turn(2, 'Where do they go?', 'Errors are reported to Sentry, in `src/api.ts`.');
    const memory = drained();
    setPinned(memory, copy, true);
    correct(memory, prompt, RIGHT, 'cli');

    const sentry = page(memory, 'Sentry');
    expect(under(sentry, SAID)).toEqual([]);
    expect(under(sentry, REPLACED)).toEqual([
      `- Your note: ${RIGHT}`,
      '  - Before: Errors are reported to Sentry, in `src/api.ts`.',
      '  - Before: I see, `src/api.ts` uses Sentry.',
    ]);
    expect(under(page(memory), 'Pinned')[0]).toBe(`- Your note: ${RIGHT}`);
    const unmarked = everyPage(memory).match(/^ *- (?!Before: ).*(?:(?:uses|to|with) \[?Sentry).*/gim);
    expect(unmarked).toBeNull();
  });

  it('when it is corrected in turn', () => {
    const memory = open();
    const id = note(memory, 'Errors are reported to Sentry.');
    correct(memory, id, RIGHT, 'cli');
    correct(memory, id, 'Errors are reported to Grafana.', 'cli');
    expect(under(page(memory), DECISIONS)).toEqual([
      '- Your note: Errors are reported to Grafana.',
      `  - Before: Your note: ${RIGHT}`,
      '  - Before: Your note: Errors are reported to Sentry.',
    ]);
  });

  it('over a property and a relation that an agent saved', () => {
    const memory = open();
    const agent = { ...SAVED_BY_AGENT, source: 'codex', project: project() };
    const sentry = saveEntity(memory, agent, { type: 'service', name: 'Sentry' });
    const api = saveEntity(memory, agent, { type: 'project', name: 'Gateway', properties: { port: 8080 } });
    const link = { source_id: api.id, target_id: sentry.id, relation_type: 'uses', confidence: 1 };
    const { frames } = createRelation(memory, agent, link);
    expect(page(memory, 'Gateway')).toMatch(/port: 8080.*- Uses \[Sentry\]\S+ \(saved by an agent, /s);
    correct(memory, frames[0], RIGHT, 'cli');
    correct(memory, api.frames[0], 'It listens on 9090.', 'cli');
    expect(page(memory, 'Gateway')).not.toMatch(/port: 8080|Uses/);
  });
});

it('follows what the user makes of a rule, and tells the confirmed from the rest', () => {
  const [kept, accepted, dismissed, edited] = ['Stripe', 'Kafka', 'Redis', 'Yarn'].map(
    (name, days) => turn(days + 1, `Always check ${name} before a release.`, undefined)[0],
  );
  turn(9, 'Which one?', 'Yarn is what the lock file is for.');
  const memory = drained();
  judgeRules(memory, project(), [accepted], 'active', 'cli');
  judgeRules(memory, project(), [dismissed], 'dismissed', 'cli');
  editRule(memory, project(), edited, 'Check the lock file.', 'cli');
  addRule(memory, project(), 'Ship on Tuesdays.', 'cli');
  const lines = under(page(memory), 'Rules');
  expect(lines.slice(0, 4).sort()).toEqual([
    '  - Before: You: “Always check Yarn before a release.”',
    '- You: “Always check Kafka before a release.”',
    '- Your note: Check the lock file.',
    '- Your note: Ship on Tuesdays.',
  ]);
  expect(lines.slice(4)).toEqual([
    expect.stringContaining('read from your prompts'),
    '- You: “Always check Stripe before a release.”',
  ]);
  expect(page(memory)).toContain(kept);
  expect(page(memory, 'Yarn')).not.toMatch(/^- .*Always check/m);
});

it('gives the latest sessions as cards, newest first, without what scripts ran', () => {
  for (let days = 2; days < 14; days++)
    turn(days, `Export ledger ${days} as CSV`, `Ledger ${days} is exported.`);
  turn(1, 'Summarise the nightly ledger', 'It balances.', { scripted: true });
  const lines = under(page(drained()), 'Latest sessions');
  expect(lines).toHaveLength(30);
  expect(lines.slice(1, 3)).toEqual(['  - Prompt: “Export ledger 2 as CSV”', '  - Ledger 2 is exported.']);
});

it('dates by local time, and writes the pages again in another zone', () => {
  onTestFinished(() => void vi.unstubAllEnvs());
  turn(0, 'Always use cents.', 'I will.', { timestamp: '2026-03-01T20:00:00.000Z' });
  const memory = drained();
  const daysIn = (zone) => {
    vi.stubEnv('TZ', zone);
    const [folder] = compileWiki(memory, memory.allViews()).folders;
    return [...new Set(readFileSync(join(folder, 'project.md'), 'utf8').match(/2026-\d\d-\d\d/g))];
  };
  expect([daysIn('Asia/Tokyo'), daysIn('America/Denver')]).toEqual([['2026-03-02'], ['2026-03-01']]);
});
