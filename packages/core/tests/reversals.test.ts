import { resolveProject } from '@hive-mind/shim-core/internal';
import { describe, expect, it } from 'vitest';
import { box } from '#testing/isolate';
import { folderAt } from '#testing/memory';
import { newcomer } from '../src/context/audience';
import { serve } from '../src/engine';
import { drain } from '../src/ingest/drain';
import { correct } from '../src/ingest/user-saves';
import { lookUp } from '../src/look-up';
import { forget } from '../src/upkeep/forget';
import { setPinned } from '../src/upkeep/pins';
import { briefing, daysAgo, note, open, recalled, shop, spoolTurn } from './kit';

const past = (days, prompt, reply?) =>
  spoolTurn(prompt, reply, { timestamp: daysAgo(days), sessionId: `day${days}` });
const DECISION = "Let's use Redis for the session cache.";
const QUESTION = 'what do we use for the session cache?';

describe('a decision that a later turn reverses', () => {
  it.each([
    ['Drop Redis, Memcached is cheaper.', undefined],
    ['Actually, use Memcached instead of Redis.', 'Done.'],
    ['We switched the session cache from Redis to Memcached.', undefined],
  ])('gives way to %j %j', (prompt, reply) => {
    // History may arrive in any order.
    past(1, prompt, reply);
    const [decision] = past(9, DECISION);
    drain(open());
    const text = recalled(QUESTION);
    expect(text).toMatch(
      new RegExp(`\\(replaces ${decision.id}\\)[\\s\\S]*\\(outdated, replaced by \\w+\\): Let's use Redis`),
    );
    expect(text).toContain('Memcached');
    expect(briefing().text).toMatch(/^(?![\s\S]*Let's use Redis)[\s\S]*Memcached/);
  });

  it.each([
    ['Should we drop Redis for the session cache?', undefined],
    ["Don't replace Redis in the session cache.", undefined],
    ['the Redis session cache no longer works', undefined],
    ['is it slow', 'If you like, I could replace Redis with Memcached for the session cache.'],
    ['too pricey', 'Memcached now holds the session cache, and Redis is gone.'],
    ['tidy up', 'I removed the Redis container that I had started.'],
    ['replace the cache icon with a clock', 'Done.'],
    ['We switched from npm to pnpm.', undefined],
  ])('stands against %j %j', (prompt, reply) => {
    past(9, DECISION);
    past(1, prompt, reply);
    drain(open());
    expect(recalled(QUESTION)).toMatch(/^(?![\s\S]*outdated)[\s\S]*Let's use Redis/);
    expect(briefing().text).toContain(DECISION);
  });

  it('is followed to the last of several reversals, and stands again when they are forgotten', () => {
    const memory = open();
    past(9, DECISION);
    const later = [...past(5, 'Drop Redis, use Memcached.'), ...past(1, 'Drop Memcached, use Valkey.')];
    drain(memory);
    expect(recalled('why Redis for the session cache')).toContain('Valkey');
    forget(
      memory,
      later.map(({ id }) => memory.require(id).record),
    );
    expect(recalled(QUESTION)).not.toContain('outdated');
    expect(box.filesHolding('valkey')).toEqual([]);
  });

  it.each([
    ['Bun broke the build, revert to Node.', false],
    ['go back to Node', false],
    ["Don't go back to Node.", true],
    ['go back to the checkout page', true],
  ])('is judged by a return to what it was chosen over: %j', (prompt, stands) => {
    past(9, "Let's use Bun instead of Node.");
    past(1, prompt);
    expect(/## Decisions[^#]*Let's use Bun/.test(briefing().text)).toBe(stands);
  });

  it('is not injected into the session that reversed it', () => {
    past(9, DECISION);
    past(0, 'Drop Redis, use Memcached.');
    drain(open());
    const audience = { ...newcomer(resolveProject(shop())), host: 'codex', sessionId: 'day0' };
    expect(
      serve(folderAt(box.dataDir), { op: 'recall', audience, maxBytes: 2500, prompt: QUESTION }),
    ).toBeUndefined();
  });

  it("is not lifted by the agent's word, if it is the user's rule", () => {
    past(9, 'Always run the Redis session cache migrations by hand.');
    past(1, 'go', 'The Redis session cache migrations no longer run by hand.');
    expect(briefing().text).toContain('Always run');
  });
});

describe('a correction', () => {
  it('takes the place of its frame in search, recall and briefing, pin and all, with no word in common', () => {
    const memory = open();
    const old = note(memory, 'Deploys happen on Fridays.', { importance: 'critical' });
    setPinned(memory, old, true);
    const first = correct(memory, old, 'Mondays.', 'cli').id;
    const { id } = correct(memory, first, 'Tuesdays only.', 'cli');

    const project = resolveProject(shop());
    expect(lookUp(memory.viewsOf(project), project, 'deploys', { limit: 5 })).toMatchObject([
      { id, frame_type: 'B', replaces: old, importance: 'critical', pinned: true },
      { id: old, replaced_by: id, pinned: false },
    ]);
    expect(recalled('when do deploys happen')).toContain(`(replaces ${old}): Tuesdays only.`);
    expect(briefing().items.map((item) => item.id)).toEqual([id]);
  });

  const STALE = 'We decided that the staging port is 8080.';
  const unmarked = () =>
    `${recalled('which staging port did we pick?')}\n${briefing()?.text}`
      .split('\n')
      .filter((line) => line.includes('8080') && !line.includes('outdated'));

  function corrected(reply?) {
    const memory = open();
    const [{ id }] = past(2, STALE, reply);
    drain(memory);
    return { memory, id, fix: correct(memory, id, 'The staging port is 9090.', 'cli').id };
  }

  it('covers another saying of the same, and a reply that repeats it', () => {
    past(9, STALE);
    corrected('Staging listens on port 8080 now.');
    expect(unmarked()).toEqual([]);
    expect(briefing().text).toContain('9090');
  });

  it('still covers the reply once the corrected prompt is forgotten', () => {
    const { memory, id } = corrected('Staging listens on port 8080 now.');
    forget(memory, [memory.require(id).record]);
    expect(unmarked()).toEqual([]);
  });

  it('covers a saying that is imported after the corrected prompt was forgotten', () => {
    const { memory, id } = corrected('The staging port is 8080.');
    forget(memory, [memory.require(id).record]);
    past(9, STALE);
    drain(memory);
    expect(unmarked()).toEqual([]);
  });

  it('leaves standing what says the same of something else', () => {
    const memory = open();
    past(9, 'Always check Stripe before a release.');
    const [{ id }] = past(2, 'Always check Yarn before a release.');
    drain(memory);
    correct(memory, id, 'Check the lock file.', 'cli');
    expect(briefing().text).toMatch(/## Standing rules[^#]*Always check Stripe/);
  });

  it('can be made twice, and back again', () => {
    const { memory, id } = corrected();
    const second = correct(memory, id, 'The staging port is 7070.', 'cli').id;
    expect(briefing().text.match(/\d0\d0\./g)).toEqual(['7070.']);
    correct(memory, second, STALE, 'cli');
    expect(briefing().text.match(/\d0\d0\./g)).toEqual(['8080.']);
  });

  it('gives the original its pin back when it is forgotten', () => {
    const memory = open();
    const old = note(memory, 'Deploys happen on Fridays.');
    setPinned(memory, old, true);
    const { id } = correct(memory, old, 'Mondays.', 'cli');
    forget(memory, [memory.require(id).record]);
    expect(briefing().text).toMatch(/## Pinned\n.*Fridays/);
  });

  it('corrects a reply that no briefing lists as a decision', () => {
    const memory = open();
    const [, reply] = past(1, 'which port does the mail catcher use?', 'It listens on 1025.');
    drain(memory);
    correct(memory, reply.id, 'It is 2525.', 'cli');
    expect(recalled('mail catcher port')).toMatch(/It is 2525[\s\S]*outdated.*1025/);
    expect(briefing().text).not.toMatch(/\b1025\b/);
  });
});
